"""A worker or a server as a child process."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from grantline.errors import Unavailable
from grantline.local import processes
from grantline.local.ports import LOOPBACK, free_port
from grantline.local.web import http_get

_START_SECONDS = 180


class Replica:
    """A `grantline run` process, with its log and its metrics port."""

    noun, command, address = "worker", "run", ("--metrics-host", "--metrics-port")

    def __init__(self, options: Sequence[str], log: Path, port: int | None = None, program: Sequence[str] = ()) -> None:
        """`port` is for the metrics; another is taken if it is busy. `program` stands in for this `grantline`."""
        self.port = free_port(port)
        self.log = log
        address = [f"{option}={value}" for option, value in zip(self.address, (LOOPBACK, self.port), strict=True)]
        program = program or (sys.executable, "-m", "grantline")
        self.process = processes.spawn([*program, self.command, *options, *address], log)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while http_get(self.port, "/readyz")[0] != 200:
            self.require_running()
            if time.monotonic() > deadline:
                raise Unavailable(
                    f"the {self.noun} was not ready within {_START_SECONDS} seconds: {self._last_words()}"
                )
            time.sleep(0.1)

    def require_running(self) -> None:
        if (status := self.process.poll()) is not None:
            raise Unavailable(f"the {self.noun} stopped with status {status}: {self._last_words()}")

    def stop(self) -> int:
        return processes.stop(self.process)

    def _last_words(self) -> str:
        return self.log.read_text(errors="replace").strip().rpartition("\n")[2]


class Server(Replica):
    """A `grantline serve` process."""

    noun, command, address = "server", "serve", ("--host", "--port")

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"
