"""`grantline` as a user runs it: in a process of its own."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grantline.local import processes
from grantline.local.web import http_get as http_get
from tests.support.waiting import wait_for


def _command(arguments):
    return [sys.executable, "-m", "grantline", *map(str, arguments)]


def _environment(extra):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GRANTLINE_")}
    return inherited | {name: str(value) for name, value in (extra or {}).items()}


def grantline(*arguments, env=None, input=None, timeout=180):
    """Runs a command to its end, and returns the CompletedProcess with its output as text."""
    return subprocess.run(
        _command(arguments), env=_environment(env), input=input, capture_output=True, text=True, timeout=timeout
    )


@dataclass
class Running:
    process: processes.Process
    log: Path

    @property
    def output(self):
        """Stdout and stderr so far."""
        return self.log.read_text(errors="replace")

    def wait_for_output(self, text, timeout=120):
        def ended_or_said():
            return self.process.poll() is not None or text in self.output

        wait_for(ended_or_said, lambda: f"{text!r} in:\n{self.output}", timeout)
        assert text in self.output, f"ended without saying {text!r}:\n{self.output}"

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        return processes.stop(self.process, patience=60)


@contextmanager
def running(*arguments, env=None):
    """Runs a command, such as a worker, in the background. It is killed at the end, and a failed test shows its log."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "output.log")
        command = Running(processes.spawn(_command(arguments), log, _environment(env)), log)
        try:
            yield command
        finally:
            command.process.kill()
            command.process.wait()
            print(f"--- grantline {arguments[0]} ---\n{command.output}")
