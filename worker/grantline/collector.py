"""Python's cycle collector, set for a process that reads articles. The library leaves its caller's collector alone."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # More than a group of articles holds at once; the default is 700.


def spare_the_collector() -> None:
    """Call it once the models are loaded. They and an article's objects go with their last reference."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Python would else go through the caches several times as it ends.
