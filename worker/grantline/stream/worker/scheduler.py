"""Shares a replica's time among its partitions, so that a burst of PDFs in one does not hold back the others.

This is deficit round robin. A partition that has used up its turn is paused. When no other has anything fetched, the
next round begins, and a partition that overran its turn sits out as many rounds as it overran.
"""

from collections import defaultdict
from collections.abc import Collection

from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.ports import GroupConsumer

TURN_SECONDS = 0.05
# Feedback only moves counters, and is read again after each rebalance. All its partitions share one short turn.
FEEDBACK_TURN_SECONDS = 0.005
_POLL_SECONDS = 0.2  # under 0.1, the client may never finish joining its group
_WORTH_A_FETCH_TURNS = 4


class Scheduler:
    """Decides which partition's message comes next, for as long as one assignment lasts."""

    def __init__(self, consumer: GroupConsumer, feedback: Collection[Partition] = ()) -> None:
        self._consumer, self._feedback = consumer, tuple(feedback)
        self._turns_used: defaultdict[tuple[Partition, ...], float] = defaultdict(float)
        consumer.resume(consumer.assignment())

    def poll(self) -> Message | None:
        """The first message of a batch."""
        has_work_in_hand = self._least_overrun() and not self._should_wait() and not self._consumer.must_rejoin()
        message = self._consumer.poll(0 if has_work_in_hand else _POLL_SECONDS)
        if message is None:
            self._begin_round()
        return message

    def next_fetched(self) -> Message | None:
        while not (message := self._consumer.next_fetched()) and self._least_overrun() and not self._should_wait():
            self._begin_round()
        return message

    def charge(self, partition: Partition, seconds: float) -> None:
        is_feedback = partition in self._feedback
        sharers = self._feedback if is_feedback else (partition,)
        self._turns_used[sharers] += seconds / (FEEDBACK_TURN_SECONDS if is_feedback else TURN_SECONDS)
        if self._turns_used[sharers] >= 1:
            self._consumer.pause(sharers)

    def _least_overrun(self) -> float:
        """In turns, of the paused partitions. It is 0 if there are none."""
        return min((used for used in self._turns_used.values() if used >= 1), default=0)

    def _should_wait(self) -> bool:
        """Cheap events run out between two fetches, and would otherwise get one fetch for each costly event."""
        return self._least_overrun() >= _WORTH_A_FETCH_TURNS and self._consumer.is_behind()

    def _begin_round(self) -> None:
        rounds = int(self._least_overrun())
        for sharers, used in self._turns_used.items():
            self._turns_used[sharers] = max(used - rounds, 0)
            if used >= 1 > used - rounds:
                self._consumer.resume(sharers)
