"""Logs the stacks of a stalled worker, and ends one that stays stalled or does not stop when told to."""

import faulthandler
import sys
import threading
import traceback

from grantline.stream.monitoring.health import Health
from grantline.stream.monitoring.logs import log

SHUTDOWN_SECONDS = 25.0  # Kubernetes waits 30
_LOOK_SECONDS = 0.5


def watch(health: Health, done: threading.Event) -> None:
    was_stalled = False
    while True:
        left = 2 * health.stall_seconds - health.idle_seconds
        if health.stopping:
            left = min(left, SHUTDOWN_SECONDS - health.stopping_seconds)
        # This timer fires even while a C call holds the interpreter lock and keeps this thread from running.
        faulthandler.dump_traceback_later(max(left, 0.1), exit=True)
        stalled = health.stalled()
        if stalled and not was_stalled:
            log.error("stalled", cause=stalled, stacks=_stacks())
        was_stalled = bool(stalled)
        if done.wait(_LOOK_SECONDS):
            break
    faulthandler.cancel_dump_traceback_later()


def _stacks() -> dict[str, str]:
    names = {thread.ident: thread.name for thread in threading.enumerate()}
    return {
        f"{names.get(ident)}-{ident}": "".join(traceback.format_stack(frame))
        for ident, frame in sys._current_frames().items()
    }
