"""Counts indexers' verdicts once, across replicas and restarts, with the feedback topic as the only memory."""

from collections.abc import Mapping

from grantline.feedback.history import Receipt
from grantline.feedback.message import parse_feedback
from grantline.feedback.scoreboard import REMEMBERED_IDS, Scoreboard
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.monitoring.logs import log
from grantline.stream.monitoring.metrics import Metrics


class FeedbackCounter:
    """Moves the feedback counters as messages come in."""

    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._scoreboard = Scoreboard()
        self._counted: Mapping[Partition, int] = {}
        for result in Receipt:
            metrics.feedback.labels(result)

    def admit(self, model: str) -> None:
        for verdict in self._scoreboard.admit(model):
            self._metrics.verdicts.labels(*verdict)
            self._metrics.retractions.labels(*verdict)

    def restart(self, firsts: Mapping[Partition, int], counted: Mapping[Partition, int]) -> dict[Partition, int]:
        """Says where to read each partition from: no further back than the scoreboard can remember."""
        reach = REMEMBERED_IDS // max(len(firsts), 1)
        starts = {partition: max(first, counted.get(partition, 0) - reach) for partition, first in firsts.items()}
        self._scoreboard.forget(for_good=starts != firsts)
        self._counted = counted
        return starts

    def counted_until(self, partition: Partition) -> int:
        return self._counted.get(partition, 0)

    def enter(self, message: Message) -> None:
        """Old feedback is only remembered, so that a repeat or a correction of it is known for one."""
        is_new = message.offset >= self.counted_until(message.partition)
        try:
            feedback = parse_feedback(message.value)
            change = self._scoreboard.enter(feedback) if is_new else self._scoreboard.recall(feedback)
        except Exception as error:  # no feedback is worth stopping the articles for, and its topic keeps it
            if is_new:
                log.warning("feedback refused", position=message.position, cause=str(error))
                self._metrics.feedback.labels(Receipt.INVALID).inc()
            return
        if is_new:
            self._metrics.feedback.labels(change.outcome).inc()
            for verdict, count in change.added.items():
                self._metrics.verdicts.labels(*verdict).inc(count)
            for verdict, count in change.retracted.items():
                self._metrics.retractions.labels(*verdict).inc(count)
