"""Child processes that do not outlive their parent."""

import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

Process = subprocess.Popen[bytes]


def spawn(command: Sequence[str], log: Path, environment: Mapping[str, str] | None = None) -> Process:
    """Starts a command that appends all its output to `log`. On Linux it dies with the calling thread."""
    setpriv = shutil.which("setpriv")
    tether = [setpriv, "--pdeathsig", "KILL"] if setpriv else []
    with log.open("ab") as output:
        return subprocess.Popen(
            [*tether, *command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=environment,
            start_new_session=True,  # Ctrl-C reaches the parent alone, which stops a worker before its broker
        )


def stop(process: Process, patience: float = 30) -> int:
    """Asks the process to end, kills it if it does not or if the wait is interrupted, and returns its exit status."""
    try:
        process.terminate()
        process.send_signal(signal.SIGCONT)  # a frozen process cannot act on SIGTERM
        process.wait(patience)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
    return process.wait()


def interrupt_on_termination() -> None:
    """Makes SIGTERM and a closed terminal unwind the stack as Ctrl-C does, so that children get stopped."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup is respected
            signal.signal(number, signal.default_int_handler)
