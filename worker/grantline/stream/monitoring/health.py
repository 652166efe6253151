"""Alive means that the loop turns. Ready means that it also gets work done."""

from typing import Literal

from grantline.stream.clock import Clock
from grantline.stream.monitoring.endpoints import Answer
from grantline.stream.monitoring.logs import log
from grantline.stream.monitoring.metrics import Metrics

STALL_SECONDS = 60.0
_REMIND_SECONDS = 60.0
Part = Literal["broker", "surroundings"]


class Health:
    """Answers the liveness and readiness probes from what the loop reports."""

    def __init__(self, metrics: Metrics, clock: Clock, stall_seconds: float = STALL_SECONDS) -> None:
        self.stall_seconds = stall_seconds
        self._clock = clock
        self._turned = clock.monotonic()
        self._stop_asked: float | None = None
        self._joined = False
        self._troubles: dict[Part, str] = {}
        self._logged: dict[Part, float] = {}
        self.pages = {"/healthz": lambda: _answer(self.stalled()), "/readyz": lambda: _answer(self.unready())}
        metrics.ready.set_function(lambda: self.unready() is None)
        metrics.progress.set_function(lambda: clock.time() - self.idle_seconds)

    def progress(self, grace_seconds: float = 0.0) -> None:
        """A step that is known to be long gets a grace, after which the time to a stall begins."""
        self._turned = self._clock.monotonic() + grace_seconds

    def joined(self, joined: bool) -> None:
        self._joined = joined

    def report(self, part: Part, trouble: str | None) -> None:
        """Logs when a trouble begins, once a minute while it lasts, and when it ends."""
        if trouble is None:
            if self._troubles.pop(part, None):
                del self._logged[part]
                log.info("resumed", part=part)
            return
        self._troubles[part] = trouble
        now = self._clock.monotonic()
        if now - self._logged.get(part, float("-inf")) >= _REMIND_SECONDS:
            self._logged[part] = now
            log.warning("not ready; retrying", part=part, cause=trouble)

    def stop(self) -> None:
        """Takes no lock, so a signal handler may call it."""
        if self._stop_asked is None:
            self._stop_asked = self._clock.monotonic()

    @property
    def stopping(self) -> bool:
        return self._stop_asked is not None

    @property
    def stopping_seconds(self) -> float:
        return 0.0 if self._stop_asked is None else self._clock.monotonic() - self._stop_asked

    @property
    def idle_seconds(self) -> float:
        return max(self._clock.monotonic() - self._turned, 0.0)

    def stalled(self) -> str | None:
        idle = self.idle_seconds
        return f"the loop has not turned for {idle:.0f} seconds" if idle > self.stall_seconds else None

    def unready(self) -> str | None:
        if self.stopping:
            return "stopping"
        troubles = "; ".join(self._troubles.copy().values())
        return self.stalled() or troubles or (None if self._joined else "joining the group")


def _answer(trouble: str | None) -> Answer:
    return (503, trouble) if trouble else (200, "ok")
