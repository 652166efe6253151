"""Edits the XML files in a package, and gives back a package of the same kind with its checksums renewed."""

import bz2
import copy
import gzip
import io
import lzma
import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple, TypeVar, cast

from grantline.errors import Reason, Refusal, internal_error
from grantline.readers import limits
from grantline.sources.layers import StrictHeader, check_depth, is_tar, is_zip, new_spool, open_zip, open_zip_member
from grantline.sources.streams import (
    HEAD_BYTES,
    READ_ERRORS,
    ExpansionBudget,
    ExpansionExceeded,
    as_refusal,
    decompressor,
    look_into,
    printable,
)
from grantline.tagging import checksums

# Given a document and where it was found, returns it as it should be.
Editor = Callable[[bytes, str], bytes]
Member = TypeVar("Member")

_WORTH_OPENING = re.compile(r".*\.(?:n?xml|jats|zip|meca|tar|tgz)(?:\.gz|\.xz|\.bz2)?", re.IGNORECASE | re.DOTALL)
_COMPRESSORS: dict[bytes, Callable[[IO[bytes], str], Any]] = {b"\x1f": gzip.open, b"\xfd": lzma.open, b"B": bz2.open}


def may_hold_jats(path: str) -> bool:
    """By the name of a file in a folder or a package. What is hidden is left alone."""
    is_hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(path).parts)
    return not is_hidden and _WORTH_OPENING.fullmatch(path) is not None


class Repacked(NamedTuple):
    """A file as it should be. One that has not changed is the original, byte for byte."""

    content: IO[bytes]
    has_changed: bool


class _Listing(NamedTuple):
    """What a package's directory says of a member."""

    name: str
    size: int


class Repacker(ExitStack):
    """Works on one file, and what it returns lasts until it is closed. A refused document stays as it is."""

    def __init__(self, edit: Editor) -> None:
        super().__init__()
        self._edit = edit
        self._budget = ExpansionBudget()
        self.documents = 0  # that were JATS, and not refused
        self.passed_over: list[str] = []
        self.refusals: list[tuple[str, Refusal]] = []

    def repack(self, file: IO[bytes], origin: str) -> Repacked | None:
        """None if it holds no JATS that could be read, or could not be given back whole."""
        try:
            original = self._spooled(look_into(file, self._budget.earn)[1])
            edited = self._edited(original, origin, layers=0)
        except (Refusal, *READ_ERRORS) as error:
            self.refusals.append((origin, as_refusal(error)))
            return None
        (edited or original).seek(0)
        return Repacked(edited or original, edited is not None) if self.documents else None

    def _edited(self, file: IO[bytes], origin: str, layers: int) -> IO[bytes] | None:
        check_depth(layers)
        head = file.read(HEAD_BYTES)
        file.seek(0)
        if decompress := decompressor(head):
            inner = self._of_member(decompress(file), origin, layers)
            return inner and self._compressed(inner, head)
        if is_tar(head):
            return self._of_tar(file, origin, layers)
        if is_zip(head):
            return self._of_zip(file, origin, layers)
        content = file.read(limits.MAX_DOCUMENT_BYTES + 1)
        if (edited := self._of_document(content, origin)) == content:
            return None
        (result := self._new()).write(edited)
        return result

    def _of_document(self, content: bytes, origin: str) -> bytes:
        try:
            content = self._edit(content, origin)
            self.documents += 1
        except Refusal as refusal:
            if refusal.reason is Reason.UNSUPPORTED_FORMAT:  # such as a manifest
                self.passed_over.append(origin)
            else:
                self.refusals.append((origin, refusal))
        except Exception as error:
            self.refusals.append((origin, internal_error(error)))
        return content

    def _of_member(self, member: IO[bytes], origin: str, layers: int) -> IO[bytes] | None:
        with self._spooled(look_into(member, self._budget.spend)[1]) as unpacked:
            try:
                edited = self._edited(unpacked, origin, layers + 1)
            except ExpansionExceeded:
                raise
            except (Refusal, *READ_ERRORS) as error:  # The member itself can still be copied.
                self.refusals.append((origin, as_refusal(error)))
                return None
        if edited:
            edited.seek(0)
        return edited

    def _compressed(self, inner: IO[bytes], head: bytes) -> IO[bytes]:
        with inner, _COMPRESSORS[head[:1]](result := self._new(), "wb") as packed:
            shutil.copyfileobj(inner, packed)
        return result

    def _of_members(
        self, members: Mapping[Member, _Listing], open_member: Callable[[Member], IO[bytes]], origin: str, layers: int
    ) -> dict[Member, IO[bytes]]:
        """The new content of those that change: documents, and the manifests that hold their checksums."""
        edits, renewed = {}, checksums.Renewals()
        for member, (name, _) in members.items():
            place = f"{origin}/{printable(name)}"
            if may_hold_jats(name) and (edited := self._of_member(open_member(member), place, layers)):
                edits[member] = edited
                renewed |= checksums.renewals(open_member(member), edited)
                edited.seek(0)

        def read(member: Member) -> bytes:
            self._budget.spend(members[member].size)
            return open_member(member).read(members[member].size)

        others = [each for each in members if each not in edits and members[each].size <= checksums.MAX_MANIFEST_BYTES]
        manifests = checksums.renewed_manifests(others, read, renewed)
        return edits | {member: io.BytesIO(content) for member, content in manifests.items()}

    def _of_tar(self, file: IO[bytes], origin: str, layers: int) -> IO[bytes] | None:
        with tarfile.open(fileobj=file, mode="r:", tarinfo=StrictHeader) as package:
            open_member = cast(Callable[[tarfile.TarInfo], IO[bytes]], package.extractfile)
            members = package.getmembers()
            files = {member: _Listing(member.name, member.size) for member in members if member.isfile()}
            if not (edits := self._of_members(files, open_member, origin, layers)):
                return None
            with tarfile.open(fileobj=(result := self._new()), mode="w") as repacked:
                for member in members:
                    header, content = copy.copy(member), open_member(member) if member in files else None
                    if edited := edits.get(member):
                        header.size, content = _size(edited), edited
                        header.pax_headers = {key: value for key, value in member.pax_headers.items() if key != "size"}
                    repacked.addfile(header, content)
        return result

    def _of_zip(self, file: IO[bytes], origin: str, layers: int) -> IO[bytes] | None:
        with open_zip(file) as package:
            open_member = partial(open_zip_member, package)
            members = {member: _Listing(member.filename, member.file_size) for member in package.infolist()}
            if not (edits := self._of_members(members, open_member, origin, layers)):
                return None
            with zipfile.ZipFile(result := self._new(), "w") as repacked:
                repacked.comment = package.comment
                for member in members:
                    content = edits.get(member) or look_into(open_member(member), self._budget.spend)[1]
                    with content, repacked.open(copy.copy(member), "w") as target:
                        shutil.copyfileobj(content, target)
        return result

    def _spooled(self, stream: IO[bytes]) -> IO[bytes]:
        shutil.copyfileobj(stream, spool := self._new())
        spool.seek(0)
        return spool

    def _new(self) -> IO[bytes]:
        return self.enter_context(new_spool())


def _size(file: IO[bytes]) -> int:
    size = file.seek(0, 2)
    file.seek(0)
    return size
