"""Fetches an event's `content_path`, which never leaves the content root."""

import errno
import os
import re
import stat
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from grantline.errors import Reason, Refusal, Unavailable
from grantline.sources.articles.packages import read_article_bytes
from grantline.sources.streams import READ_ERRORS, as_refusal

# These say that the path is wrong. Any other error (EIO, ESTALE, EMFILE) may be the mount's or the machine's.
_PATH_FAULTS = {
    *(errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.ENXIO),
    *(errno.EACCES, errno.EPERM),
    *(errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ),  # a name that the file system does not allow
}
# Linux can enter a folder that it may not list.
_FOLDER_FLAGS = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*://")


class FileFails(Unavailable):
    """The root can be listed and this file cannot be read. Only time tells whether the fault is the file's own."""


def read_content(root: Path | None, path: str) -> bytes:
    """Raises Refusal for a bad path, and Unavailable for a root that is away."""
    if _URL.match(path):
        raise _bad(path, "is a URL, and no URL is fetched")
    if root is None:
        raise _bad(path, "cannot be read, because no --content-root is set")
    if "\0" in path:
        raise _bad(path, "holds a NUL character")
    real_root, target = Path(os.path.realpath(root)), Path(os.path.realpath(root / path))
    if not target.is_relative_to(real_root):
        raise _bad(path, "leads outside the content root")
    try:
        return _read_file(real_root, target, path)
    except READ_ERRORS as error:
        if not isinstance(error, OSError) or error.errno is None:
            raise as_refusal(error) from error
        _require_mounted(root)
        refusal = _bad(path, f"cannot be read: {error.strerror}")
        raise (refusal if error.errno in _PATH_FAULTS else FileFails(refusal.detail)) from error


def _bad(path: str, problem: str) -> Refusal:
    return Refusal(Reason.BAD_CONTENT_PATH, f"content_path {path[:200]!r} {problem}")


def _read_file(root: Path, target: Path, path: str) -> bytes:
    with open(target.relative_to(root), "rb", opener=partial(_open_beneath, root)) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise _bad(path, "is not a regular file")
        return read_article_bytes(file)


def _open_beneath(root: Path, relative: str, flags: int) -> int:
    """A folder at a time, so that it follows no link that was put in after the check. Nor does it wait on a pipe."""
    with ExitStack() as opened:
        folder = None
        for name in (str(root), *Path(relative).parent.parts):
            folder = os.open(name, _FOLDER_FLAGS, dir_fd=folder)
            opened.callback(os.close, folder)
        return os.open(Path(relative).name or ".", flags | os.O_NONBLOCK | os.O_NOFOLLOW, dir_fd=folder)


def _require_mounted(root: Path) -> None:
    """A mount point without its volume is an empty folder. Refusing then would dead-letter every article."""
    try:
        with os.scandir(root) as entries:
            is_empty = next(entries, None) is None
    except OSError as error:
        raise Unavailable(f"the content root {root} cannot be read: {error.strerror}") from error
    if is_empty:
        raise Unavailable(f"the content root {root} is empty; is its volume mounted?")
