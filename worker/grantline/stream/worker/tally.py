"""Counts and logs a batch once it has committed."""

from collections.abc import Iterable, Mapping

from grantline.evaluation.shadow import GRANT_RESULTS, compare_records
from grantline.evaluation.tags import FOUND_IN, tag_agreement
from grantline.records import Record
from grantline.stream.clock import Clock
from grantline.stream.kafka.messages import Partition
from grantline.stream.monitoring.feedback import FeedbackCounter
from grantline.stream.monitoring.logs import log
from grantline.stream.monitoring.metrics import OUTCOMES, Metrics
from grantline.stream.worker.batch import Batch, Processed

MAX_PUBLISHERS = 50
_PUBLISHER_CHARACTERS = 80


class Tally:
    """Turns committed batches into metrics and log lines."""

    def __init__(self, metrics: Metrics, clock: Clock) -> None:
        self.metrics = metrics
        self.feedback = FeedbackCounter(metrics)
        self._clock = clock
        self._lagging: set[Partition] = set()
        self._publishers: set[str] = set()

    # A series starts at zero when its model loads, because rate() misses the first increment of a new one.

    def expect_model(self, version: str) -> None:
        self.feedback.admit(version)
        for status in ("accepted", "review"):
            self.metrics.grants.labels(version, status)
        for place in FOUND_IN:
            self.metrics.tag_agreement.labels(version, place)

    def expect_shadow(self, version: str) -> None:
        for result in ("same", "different", "failed"):
            self.metrics.shadow_articles.labels(version, result)
        for result in GRANT_RESULTS:
            self.metrics.shadow_grants.labels(version, result)

    def expect_categories(self, categories: Iterable[str]) -> None:
        for category in categories:
            for decision in ("selected", "rejected"):
                self.metrics.triage.labels(category, decision)

    def count(self, batch: Batch) -> None:
        now = self._clock.time()
        for processed in batch.processed:
            self._count_event(processed, now)
        for message in batch.feedback:
            self.feedback.enter(message)

    def show_lag(self, lag: Mapping[Partition, int]) -> None:
        for partition in self._lagging - set(lag):
            self.metrics.lag.remove(*partition)
        for partition, behind in lag.items():
            self.metrics.lag.labels(*partition).set(behind)
        self._lagging = set(lag)

    def _count_event(self, processed: Processed, now: float) -> None:
        metrics, result = self.metrics, processed.result
        metrics.articles.labels(result.kind).inc()
        metrics.publishers.labels(self._publisher_label(result.publisher), result.kind).inc()
        metrics.sentences.inc(result.sentences)
        metrics.processing.observe(result.seconds)
        if processed.timestamp_ms > 0:
            metrics.latency.observe(max(now - processed.timestamp_ms / 1000, 0))  # the publisher's clock may run ahead
        if refusal := result.refusal:
            metrics.dead_letters.labels(refusal.reason).inc()
            facts = {"article_id": result.article_id, "reason": refusal.reason, "detail": refusal.detail[:1000]}
            if result.stack:
                log.error("dead letter", position=processed.position, **facts, exception=result.stack)
            else:
                log.warning("dead letter", position=processed.position, **facts)
        if result.record:
            self._count_record(result.record)
            if result.shadow_model:
                self._count_shadow(result.record, result.shadow_model, result.shadow_record)

    def _publisher_label(self, publisher: str | None) -> str:
        """Anyone can write a new name in each event, so only the first few get series of their own."""
        name = (publisher or "none")[:_PUBLISHER_CHARACTERS]
        if name not in self._publishers and len(self._publishers) < MAX_PUBLISHERS:
            self._publishers.add(name)
            for outcome in OUTCOMES:
                self.metrics.publishers.labels(name, outcome)
        return name if name in self._publishers else "other"

    def _count_record(self, record: Record) -> None:
        for grant in record["grants"]:
            self.metrics.grants.labels(record["model"], grant["status"]).inc()
        for place, count in tag_agreement(record).items():
            self.metrics.tag_agreement.labels(record["model"], place).inc(count)
        for category, decision in record["triage"].items():
            self.metrics.triage.labels(category, "selected" if decision["selected"] else "rejected").inc()

    def _count_shadow(self, served: Record, model: str, shadow: Record | None) -> None:
        facts = {"article_id": served["article_id"], "model": served["model"], "shadow_model": model}
        if shadow is None:
            self.metrics.shadow_articles.labels(model, "failed").inc()
            log.warning("shadow model failed", **facts)
            return
        comparison = compare_records(served, shadow)
        self.metrics.shadow_articles.labels(model, "different" if comparison.differences else "same").inc()
        for result, numbers in comparison.numbers.items():
            self.metrics.shadow_grants.labels(model, result).inc(len(numbers))
        if comparison.differences:
            log.info("shadow model differs", **facts, differences=comparison.differences)
