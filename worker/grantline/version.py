"""Which build of Grantline this is."""

from importlib.util import find_spec

__version__ = "0.1.0"


def is_compiled() -> bool:
    """A wheel is, if a C compiler was at hand when it was built. An editable install never is."""
    return find_spec("grantline.core__mypyc") is not None
