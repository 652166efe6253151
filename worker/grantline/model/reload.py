"""Watches a model file, and loads and checks each new version away from the thread that serves."""

import queue
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from grantline.errors import ModelError

Model = TypeVar("Model")
LOOK_SECONDS = 0.5


class Reloader(Generic[Model]):
    """Polls, because file notifications miss network mounts and Kubernetes' swap of a linked folder."""

    def __init__(self, path: Path, load: Callable[[Path], Model]) -> None:
        self.path = path
        self._load = load
        self._results: queue.SimpleQueue[Model | ModelError] = queue.SimpleQueue()
        self._forced = False
        self._seen = self._tried = self._signature()  # before the first load, so that a change during it is noticed

    def load(self) -> Model:
        try:
            return self._load(self.path)
        except ModelError:
            raise
        except Exception as error:  # a file can match its checksum and still hold nonsense
            raise ModelError(f"{self.path}: the model does not work ({type(error).__name__}: {error})") from error

    def force(self) -> None:
        """Takes no lock, so a signal handler may call it."""
        self._forced = True

    def look(self) -> None:
        previous, self._seen = self._seen, self._signature()
        # A file that changed since the last look may still be being written.
        if self._forced or previous == self._seen != self._tried:
            self._forced, self._tried = False, self._seen
            try:
                self._results.put(self.load())
            except ModelError as error:
                self._results.put(error)

    def watch(self, done: threading.Event) -> None:
        while not done.wait(LOOK_SECONDS):
            self.look()

    def results(self) -> Iterator[Model | ModelError]:
        """What has been loaded or refused since the last call, oldest first."""
        while not self._results.empty():
            yield self._results.get()

    def _signature(self) -> tuple[int, ...]:
        try:
            status = self.path.stat()
        except OSError:
            return ()
        # The change time tells of an overwrite that kept the size and the modification time, as `cp -p` can.
        return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
