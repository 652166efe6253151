"""Paths as the user gives them: files, folders and standard input."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grantline.errors import Reason, Refusal
from grantline.events import Event
from grantline.sources.documents import Location
from grantline.sources.entries import Entry, Source
from grantline.sources.packages import unpack
from grantline.sources.streams import STANDARD_INPUT, as_refusal, open_input, origin_of, printable

# A smaller file is one source, unpacked by whoever opens it. A larger one is unpacked here, into many.
_SMALL_FILE_BYTES = 1 << 20


@dataclass(frozen=True)
class _File:
    """A file or a pipe that has not been opened."""

    path: str | Path
    location: Location
    size: int

    def sources(self) -> Iterator[Source]:
        try:
            with open_input(self.path) as file:
                yield from unpack(file, self.location)
        except OSError as error:
            yield Entry(self.location.origin, as_refusal(error))

    def read(self) -> Iterator[Entry[Event]]:
        for source in self.sources():
            yield from source.read()


def article_sources(paths: Iterable[str | Path], publisher: str | None = None) -> Iterator[Source]:
    """In the order given, and within a folder by name."""
    # Two arguments can offer one name (a/paper.txt, b/paper.txt). The later file is then named by its whole path.
    names: dict[str, str] = {}
    paths = list(paths)
    for path in paths:
        for found in _find(path, publisher):
            if not isinstance(found, _File):
                yield found
                continue
            if len(paths) > 1 and names.setdefault(found.location.name, found.location.origin) != found.location.origin:
                found = replace(found, location=replace(found.location, name=printable(os.path.realpath(found.path))))
            yield from [found] if 0 < found.size <= _SMALL_FILE_BYTES else found.sources()


def _find(path: str | Path, publisher: str | None) -> Iterator[_File | Entry[Event]]:
    origin = origin_of(path)
    if str(path) == STANDARD_INPUT:
        yield _File(path, Location(origin, "", publisher), size=0)
        return
    try:
        if Path(path).is_dir():
            found = _walk(Path(path), Location(origin.rstrip("/"), "", publisher), ancestors=())
            yield next(found, Entry(origin, Refusal(Reason.EMPTY_CONTENT, "the folder holds no file")))
            yield from found
        elif Path(path).is_file():
            yield _File(path, Location(origin, printable(Path(path).name), publisher), Path(path).stat().st_size)
        else:  # A pipe has neither a size nor a name that means anything.
            yield _File(path, Location(origin, "", publisher), size=0)
    except OSError as error:
        yield Entry(origin, as_refusal(error))


def _walk(folder: Path, location: Location, ancestors: tuple[Path, ...]) -> Iterator[_File | Entry[Event]]:
    real = folder.resolve()
    if real in ancestors:
        yield location.passed_over("a link to a folder that holds it")
        return
    for path in sorted(folder.iterdir()):
        inner = location.member(path.name)
        try:
            if inner.is_hidden:
                yield inner.passed_over("hidden")
            elif stat.S_ISDIR((status := path.stat()).st_mode):
                yield from _walk(path, inner, (*ancestors, real))
            elif stat.S_ISREG(status.st_mode):
                yield _File(path, inner, status.st_size)
            else:
                yield inner.passed_over("not a regular file")
        except OSError as error:
            yield Entry(inner.origin, as_refusal(error))
