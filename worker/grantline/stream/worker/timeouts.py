"""When to give up on a session that raises no error and yet does no work. New clients mend whatever was stuck."""

from grantline.stream.clock import Clock
from grantline.stream.kafka.ports import BrokerError

UNANSWERED_SECONDS = 30.0
UNFED_SECONDS = 60.0
UNJOINED_SECONDS = 330.0  # a rebalance may wait 300 for a slow member


class Timeouts:
    """Raises a BrokerError when the broker, the group or the partitions have been silent for too long."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._answered = self._moved = clock.monotonic()
        self._member = False

    def polled(self, member: bool, fed: bool) -> None:
        if fed or member != self._member:
            self._moved = self._clock.monotonic()
        self._member = member

    def unanswered(self, error: BrokerError) -> None:
        if self._clock.monotonic() - self._answered > UNANSWERED_SECONDS:
            raise error

    def answered(self, behind: bool) -> None:
        now = self._answered = self._clock.monotonic()
        if self._member and not behind:
            self._moved = now
        elif self._member and now - self._moved > UNFED_SECONDS:
            raise BrokerError(f"messages are waiting, and none has arrived for {UNFED_SECONDS:.0f} seconds")
        elif now - self._moved > UNJOINED_SECONDS:
            raise BrokerError(f"the group has not admitted this replica for {UNJOINED_SECONDS:.0f} seconds")
