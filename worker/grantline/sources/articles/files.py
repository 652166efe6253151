"""Paths as the user gives them: files, folders and standard input."""

import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from grantline.errors import Reason, Refusal
from grantline.sources.articles.documents import Found, Location
from grantline.sources.articles.packages import unpack
from grantline.sources.entries import Entry
from grantline.sources.streams import STANDARD_INPUT, as_refusal, open_input, origin_of, printable


def find_documents(paths: Iterable[str | Path]) -> Iterator[Found]:
    """In the order given, and within a folder by name."""
    for path in paths:
        origin, is_named = origin_of(path), str(path) != STANDARD_INPUT
        try:
            if is_named and Path(path).is_dir():
                found = _walk(Path(path), Location(origin.rstrip("/"), ""), ancestors=())
                yield next(found, Entry(origin, Refusal(Reason.EMPTY_CONTENT, "the folder holds no file")))
                yield from found
            else:
                # A pipe has no name that means anything.
                name = printable(Path(path).name) if is_named and Path(path).is_file() else ""
                yield from _open(path, Location(origin, name))
        except OSError as error:
            yield Entry(origin, as_refusal(error))


def _open(path: str | Path, location: Location) -> Iterator[Found]:
    with open_input(path) as file:
        yield from unpack(file, location)


def _walk(folder: Path, location: Location, ancestors: tuple[Path, ...]) -> Iterator[Found]:
    real = folder.resolve()
    if real in ancestors:
        yield location.passed_over("a link to a folder that holds it")
        return
    for path in sorted(folder.iterdir()):
        inner = location.member(path.name)
        try:
            if inner.is_hidden:
                yield inner.passed_over("hidden")
            elif stat.S_ISDIR(mode := path.stat().st_mode):
                yield from _walk(path, inner, (*ancestors, real))
            elif stat.S_ISREG(mode):
                yield from _open(path, inner)
            else:
                yield inner.passed_over("not a regular file")
        except OSError as error:
            yield Entry(inner.origin, as_refusal(error))
