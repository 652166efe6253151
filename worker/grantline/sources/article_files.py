"""Paths as the user gives them: files, folders and standard input."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grantline.errors import Reason, Refusal
from grantline.sources.documents import Place
from grantline.sources.packages import unpack
from grantline.sources.parcels import Item, Parcel, Settled
from grantline.sources.streams import STANDARD_INPUT, as_refusal, open_input, origin_of, printable

# A smaller file is one parcel, unpacked by whoever opens it. A larger one is unpacked here, into many.
_SMALL_FILE_BYTES = 1 << 20


@dataclass(frozen=True)
class _File:
    path: str | Path
    place: Place
    size: int

    def parcels(self) -> Iterator[Parcel]:
        try:
            with open_input(self.path) as file:
                yield from unpack(file, self.place)
        except OSError as error:
            yield Settled(self.place.origin, as_refusal(error))

    def open(self) -> Iterator[Item]:
        for parcel in self.parcels():
            yield from parcel.open()


def article_parcels(paths: Iterable[str | Path], publisher: str | None = None) -> Iterator[Parcel]:
    """In the order given, and within a folder by name."""
    # Two arguments can offer one name (a/paper.txt, b/paper.txt). The later file is then named by its whole path.
    names: dict[str, str] = {}
    paths = list(paths)
    for path in paths:
        for found in _find(path, publisher):
            if not isinstance(found, _File):
                yield found
                continue
            if len(paths) > 1 and names.setdefault(found.place.name, found.place.origin) != found.place.origin:
                found = replace(found, place=replace(found.place, name=printable(os.path.realpath(found.path))))
            yield from [found] if 0 < found.size <= _SMALL_FILE_BYTES else found.parcels()


def _find(path: str | Path, publisher: str | None) -> Iterator[_File | Settled]:
    origin = origin_of(path)
    if str(path) == STANDARD_INPUT:
        yield _File(path, Place(origin, "", publisher), size=0)
        return
    try:
        if Path(path).is_dir():
            found = _walk(Path(path), Place(origin.rstrip("/"), "", publisher), ancestors=())
            yield next(found, Settled(origin, Refusal(Reason.EMPTY_CONTENT, "the folder holds no file")))
            yield from found
        elif Path(path).is_file():
            yield _File(path, Place(origin, printable(Path(path).name), publisher), Path(path).stat().st_size)
        else:  # A pipe has neither a size nor a name that means anything.
            yield _File(path, Place(origin, "", publisher), size=0)
    except OSError as error:
        yield Settled(origin, as_refusal(error))


def _walk(folder: Path, place: Place, ancestors: tuple[Path, ...]) -> Iterator[_File | Settled]:
    real = folder.resolve()
    if real in ancestors:
        yield place.passed_over("a link to a folder that holds it")
        return
    for path in sorted(folder.iterdir()):
        inner = place.member(path.name)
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
            yield Settled(inner.origin, as_refusal(error))
