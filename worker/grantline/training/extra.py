"""Training needs libraries that a worker's install leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager

from grantline.errors import UsageError


@contextmanager
def needs_train_extra() -> Iterator[None]:
    """Goes around the import of a module that fits models."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "grantline").startswith("grantline"):
            raise
        raise UsageError(
            f"this command needs scikit-learn and the rest of the train extra ({error}); "
            "install Grantline with it: pip install 'grantline[train]'"
        ) from error
