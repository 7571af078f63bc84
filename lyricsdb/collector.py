"""Less time on garbage collection, in the processes that are ours alone."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_seldom() -> None:
    """Collecting among the loaded models, and again at exit, costs a short command a quarter."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
