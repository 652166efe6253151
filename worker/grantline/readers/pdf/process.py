"""Runs PDFium in a child process, so that a file that hangs or crashes it costs one article and not the worker."""

import atexit
import os
import signal
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from grantline.errors import Reason, Refusal, Unavailable
from grantline.readers import limits

_HEADER = struct.Struct("!III")
_SCRIPT = Path(__file__).with_name("child.py")


class _ChildDied(Exception):
    """The child ended without an answer."""

    def __init__(self, status: int) -> None:
        self.status = status


class PdfProcess:
    """One child serves file after file, and is replaced when it dies."""

    def __init__(
        self, seconds: int = limits.MAX_PDF_CPU_SECONDS, memory_bytes: int = limits.MAX_PDF_MEMORY_BYTES
    ) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self.forget()

    def forget(self) -> None:
        """After a fork, the child and the lock are the other process's."""
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def extract(self, content: bytes, wanted_pages: int) -> list[dict[str, Any]]:
        with self._lock:
            answer = self._ask_until_answered(content, wanted_pages)
        match answer.get("failure"):
            case "pages":
                raise limits.over_limit("pages", limits.MAX_PDF_PAGES)
            case "encrypted":
                raise Refusal(Reason.ENCRYPTED, "the PDF needs a password; send a copy without one")
            case "damaged":
                raise Refusal(Reason.MALFORMED, "the PDF is damaged and cannot be opened")
        pages: list[dict[str, Any]] = answer["pages"]
        return pages

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with suppress(BrokenPipeError), child:  # Closes the pipes and waits.
                pass

    def _ask_until_answered(self, content: bytes, wanted_pages: int) -> dict[str, Any]:
        """A file is refused only if it ends two children, since the first may have died of something else."""
        with suppress(_ChildDied):
            return self._ask(content, wanted_pages)
        try:
            return self._ask(content, wanted_pages)
        except _ChildDied as death:
            if death.status == -signal.SIGKILL:
                detail = "the process that read the PDF was killed twice, perhaps for want of memory"
            else:
                megabytes = self._memory_bytes // limits.MEGABYTE
                detail = f"the PDF needs more than the limit of {megabytes} MB, or crashed its parser"
            raise Refusal(Reason.OVER_LIMIT, detail) from None

    def _ask(self, content: bytes, wanted_pages: int) -> dict[str, Any]:
        child = self._running_child()
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(_HEADER.pack(len(content), limits.MAX_PDF_PAGES, wanted_pages))
                child.stdin.write(content)
                child.stdin.flush()
            line = child.stdout.readline(limits.MAX_TEXT_BYTES)
            if not line.endswith(b"\n"):
                limits.check(len(line) + 1, limits.MAX_TEXT_BYTES, "bytes of text")
                raise self._cause_of_death(child.wait())
        except BaseException:
            self.close()  # Or the next file would get this one's answer.
            raise
        answer: dict[str, Any] = orjson.loads(line)
        return answer

    def _cause_of_death(self, status: int) -> Exception:
        if status == -signal.SIGPROF:
            return Refusal(
                Reason.OVER_LIMIT, f"the PDF takes over {self._seconds} s of CPU to read, which is the limit"
            )
        return _ChildDied(status)

    def _running_child(self) -> subprocess.Popen[bytes]:
        if self._child and self._child.poll() is None:
            return self._child
        self.close()
        command = [sys.executable, "-P", str(_SCRIPT), _HEADER.format, str(self._memory_bytes), str(self._seconds)]
        # In a session of its own, Ctrl-C does not reach it, so the batch in hand can finish.
        pipe, discard = subprocess.PIPE, subprocess.DEVNULL
        try:
            self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=discard, start_new_session=True)
        except OSError as error:
            raise Unavailable(f"cannot start the process that reads PDF files: {error}") from error
        if not self._child.stdout or self._child.stdout.readline() != b"ready\n":
            self.close()
            raise Unavailable("the process that reads PDF files did not start; check that pypdfium2 can be imported")
        return self._child


shared = PdfProcess()
atexit.register(shared.close)
os.register_at_fork(after_in_child=shared.forget)
