"""Decides where an event runs: in the worker itself, or in a child process."""

from collections.abc import Callable

from grantline.errors import Reason
from grantline.stream.clock import Clock
from grantline.stream.kafka.messages import Message
from grantline.stream.monitoring.metrics import Metrics
from grantline.stream.poison.sandbox import Sandbox
from grantline.stream.processor import Processor, Result

# Killers come in runs, from one publisher's faulty export. Each would otherwise take down two more replicas.
WARY_SECONDS = 3600.0


class Isolation:
    """Sends suspect events to a sandbox, and every event for a while after one has killed a child."""

    def __init__(self, seconds: float, waiting: Callable[[], None], metrics: Metrics, clock: Clock) -> None:
        self._seconds = seconds
        self._waiting = waiting
        self._metrics = metrics
        self._clock = clock
        self._wary_until = float("-inf")
        self._sandbox: Sandbox | None = None
        self._forked_with: Processor | None = None

    def process(self, processor: Processor, message: Message, suspect: bool) -> Result:
        if not (suspect or self._wary):
            return processor(message)
        if self._sandbox is None or processor is not self._forked_with:
            self.close()
            # Without the shadow model, whose crash must not cost an article its record.
            self._sandbox = Sandbox(processor.without_shadow(), self._seconds, self._waiting)
            self._forked_with = processor
        self._metrics.isolated.inc()
        result = self._sandbox(message)
        if result.refusal and result.refusal.reason is Reason.CRASHED_WORKER:
            self._wary_until = self._clock.monotonic() + WARY_SECONDS
        return result

    def relax(self) -> None:
        """No suspects are left."""
        if not self._wary:
            self.close()

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
        self._sandbox = self._forked_with = None

    @property
    def _wary(self) -> bool:
        return self._clock.monotonic() < self._wary_until
