"""Names for the array types that models pass around."""

from typing import Any, TypeAlias

import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
# A NumPy array or a SciPy CSR array. SciPy ships no types.
Matrix: TypeAlias = Any
