"""Chooses between the modules that mypyc compiled at installation and their source. Both give the same records."""

import hashlib
import os
import sys
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from pathlib import Path

PACKAGE = Path(__file__).parent
# Written with the compiled modules. It holds the `fingerprint` of the source that they were made from.
STAMP = f"compiled{EXTENSION_SUFFIXES[0]}.sha256"
# The compiled modules lie in these folders, and have the constants and the field order of these files built in.
_FOLDERS = ("grants", "readers", "databanks")
_FILES = ("article.py", "errors.py", "records.py")


def fingerprint() -> str:
    digest = hashlib.sha256()
    for path in _sources():
        digest.update(path.read_bytes())
    return digest.hexdigest()


def is_current() -> bool:
    return (PACKAGE / STAMP).exists() and (PACKAGE / STAMP).read_text() == fingerprint()


@cache
def in_use() -> bool:
    return os.environ.get("GRANTLINE_INTERPRETED", "0") in ("", "0") and is_current()


def import_source_only() -> None:
    """Python prefers a compiled module to the source beside it, and so would hide an edit."""
    if not PACKAGE.is_dir():  # a zip, from which no compiled module can be loaded
        return
    for folder in {path.parent.relative_to(PACKAGE) for path in _sources()}:
        # Spelt as the import system spells it, which pathlib would tidy.
        key = os.path.join(os.path.dirname(__file__), *folder.parts)  # noqa: PTH118, PTH120
        sys.path_importer_cache[key] = FileFinder(key, (SourceFileLoader, SOURCE_SUFFIXES))


@cache
def _sources() -> list[Path]:
    in_folders = sorted(path for folder in _FOLDERS for path in (PACKAGE / folder).rglob("*.py"))
    return [*in_folders, *(PACKAGE / name for name in _FILES)]
