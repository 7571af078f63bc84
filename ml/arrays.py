"""Names for the array types that models pass around."""

from typing import Any

import numpy.typing as npt

type Array = npt.NDArray[Any]
# A NumPy array or a SciPy CSR array. SciPy ships no types.
type Matrix = Any
