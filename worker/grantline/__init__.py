"""Grantline finds the grant numbers and funders in scholarly articles.

The names in `__all__` are the library. Every module of the package is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

from grantline.errors import GrantlineError, ModelError, Reason, Refusal, UsageError
from grantline.records import Record
from grantline.version import __version__

if TYPE_CHECKING:
    from grantline.exports import export
    from grantline.library import Extractor, extract

__all__ = [
    "Extractor",
    "GrantlineError",
    "ModelError",
    "Reason",
    "Record",
    "Refusal",
    "UsageError",
    "__version__",
    "export",
    "extract",
]

# Loaded on first use, so that `grantline --help` and the PDF child process do not pay for numpy.
_HOMES = {"Extractor": "library", "extract": "library", "export": "exports"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grantline' has no attribute {name!r}")
    return getattr(importlib.import_module(f"grantline.{_HOMES[name]}"), name)
