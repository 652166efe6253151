"""Runs suspect events in a forked child, which may crash, hang or run out of memory without taking the worker along."""

import contextlib
import gc
import os
import resource
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import NoReturn

from grantline.errors import GrantlineError, Reason, Refusal, Unavailable
from grantline.stream.canary import CANARY_MESSAGE, CONTENT_ROOT_PROBE
from grantline.stream.kafka.messages import Message
from grantline.stream.kafka.settings import MIB
from grantline.stream.processor import Result, identify

MAX_EXTRA_MEMORY_BYTES = 4096 * MIB
CONTAINER_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")
_ATTEMPTS = 2
_WAIT_SECONDS = 0.1


class _ChildLost(Exception):
    """The child died or ran out of time."""

    pass


class Sandbox:
    """Keeps one forked child, and has it process events."""

    def __init__(self, process: Callable[[Message], Result], seconds: float, waiting: Callable[[], None]) -> None:
        self._process = process
        self._seconds = seconds
        self._waiting = waiting
        self._child: tuple[int, Connection] | None = None

    def __call__(self, message: Message) -> Result:
        """An event is refused only if it ends two children in a row, each of which had passed a known-good article."""
        for _ in range(_ATTEMPTS):
            if self._child is None:
                self._start()
            try:
                return self._ask(message)
            except _ChildLost as lost:
                detail = f"in {_ATTEMPTS} attempts, the process that read it {lost}"
        if b'"content_path"' in (message.value or b""):
            self._require_content_root()
        # Decoding a large one may be the very thing that exhausted the child's memory.
        result = identify(message) if len(message.value or b"") < MIB else Result()
        return result.refused(Refusal(Reason.CRASHED_WORKER, detail))

    def close(self) -> int:
        """Ends the child, and returns its exit code."""
        if self._child is None:
            return 0
        (pid, pipe), self._child = self._child, None
        pipe.close()
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _require_content_root(self) -> None:
        """A mount that hangs looks just like an event that does, and the known-good article does not touch it."""
        self._start()
        try:
            self._ask(CONTENT_ROOT_PROBE)
        except _ChildLost as lost:
            raise Unavailable(f"the content root does not answer: the process that listed it {lost}") from None

    def _start(self) -> None:
        try:
            ours, theirs = Pipe()
            pid = os.fork()  # unlike a new interpreter, it has exactly the models that serve, and at once
            if pid == 0:
                self._serve(theirs)
            theirs.close()
            self._child = pid, ours
            self._ask(CANARY_MESSAGE)
        except (OSError, _ChildLost) as error:
            raise Unavailable(f"no child process could be had for a suspect event: {error}") from error

    def _ask(self, message: Message) -> Result:
        assert self._child
        _, pipe = self._child
        try:
            pipe.send(message)
            # Waits are counted and the clock is not read, so that time spent frozen is not held against the event.
            for _ in range(round(self._seconds / _WAIT_SECONDS)):
                if pipe.poll(_WAIT_SECONDS):
                    break
                self._waiting()
            else:
                self.close()
                raise _ChildLost(f"did not finish within {self._seconds:g} seconds")
            answer: Result | GrantlineError = pipe.recv()
        except (EOFError, OSError):
            code = self.close()
            raise _ChildLost(f"died of signal {-code}" if code < 0 else f"exited with status {code}") from None
        if isinstance(answer, GrantlineError):
            raise answer
        return answer

    def _serve(self, pipe: Connection) -> NoReturn:
        try:
            _detach(keep=pipe.fileno())
            while True:
                message = pipe.recv()
                signal.alarm(round(self._seconds * 2) + 1)  # ends a hung child whose parent was killed
                try:
                    pipe.send(self._process(message))
                except GrantlineError as error:
                    pipe.send(error)
                signal.alarm(0)
        finally:
            os._exit(1)  # the parent's exit handlers and Kafka clients are not ours to run


def _detach(keep: int) -> None:
    gc.freeze()  # so that no finalizer of the parent's objects runs here
    os.closerange(3, keep)
    os.closerange(keep + 1, os.sysconf("SC_OPEN_MAX"))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # when the whole group is signalled, the parent finishes its batch
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(OSError, ValueError):  # Linux only
        _limit_memory()


def _limit_memory() -> None:
    """A container's OOM killer may take parent and child together, so the child must fail just before that."""
    mapped, resident = (
        int(pages) * resource.getpagesize() for pages in Path("/proc/self/statm").read_text().split()[:2]
    )
    extra = MAX_EXTRA_MEMORY_BYTES
    with contextlib.suppress(OSError, ValueError):  # there is no such file, or it says "max"
        extra = min(extra, (int(CONTAINER_MEMORY_LIMIT.read_text()) - resident) * 3 // 4)
    resource.setrlimit(resource.RLIMIT_AS, (mapped + extra, resource.getrlimit(resource.RLIMIT_AS)[1]))
