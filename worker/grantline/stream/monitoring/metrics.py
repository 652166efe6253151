"""Every metric, in one list that also feeds the docs.

Counters and histograms of work move only once its transaction has committed, so they add up across replicas.
Every label is bounded: a closed set, a partition, a name from the operator's models, or one of the first publishers.
"""

from typing import NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from grantline.errors import Reason

OUTCOMES = ("record", "metadata", "tombstone", "dead_letter")
_PROCESSING_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)
_LATENCY_BUCKETS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 2.5, 5, 15, 60, 300, 3600)


class Description(NamedTuple):
    """One row of the metrics' documentation."""

    name: str
    kind: str
    labels: tuple[str, ...]
    meaning: str


class Catalogue:
    """A process's metrics, each with its description. It starts with those of any writer of transactions."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.catalogue: list[Description] = []
        ProcessCollector(registry=self.registry)
        self.hanging = self._counter(
            "hanging_transactions", "Transactions without a marker: repaired, or waiting (each vain wait).", "result"
        )
        for result in ("repaired", "waiting"):
            self.hanging.labels(result)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(self._list(f"{name}_total", "counter", labels, meaning), meaning, labels, registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(self._list(name, "gauge", labels, meaning), meaning, labels, registry=self.registry)

    def _histogram(self, name: str, meaning: str, buckets: tuple[float, ...]) -> Histogram:
        return Histogram(self._list(name, "histogram", (), meaning), meaning, buckets=buckets, registry=self.registry)

    def _list(self, name: str, kind: str, labels: tuple[str, ...], meaning: str) -> str:
        self.catalogue.append(Description(f"grantline_{name}", kind, labels, meaning))
        return self.catalogue[-1].name


class Metrics(Catalogue):
    """Owns the registry, and one attribute for each metric."""

    def __init__(self) -> None:
        super().__init__()
        counter, gauge, histogram = self._counter, self._gauge, self._histogram

        # Is the work being done?
        self.articles = counter("articles", "Events by outcome: record, metadata, tombstone or dead_letter.", "outcome")
        self.dead_letters = counter("dead_letters", "Events sent to the dead-letter topic.", "reason")
        self.publishers = counter("publisher_articles", "Events by publisher and outcome.", "publisher", "outcome")
        self.sentences = counter("sentences_scored", "Sentences that the classifier scored.")
        self.grants = counter("grants", "Grants published, with the status accepted or review.", "model", "status")
        self.processing = histogram("processing_seconds", "Time to process one event.", _PROCESSING_BUCKETS)
        self.latency = histogram(
            "event_to_commit_seconds", "From an event's timestamp to its commit.", _LATENCY_BUCKETS
        )
        self.lag = gauge("lag_messages", "Offsets still to read.", "topic", "partition")

        # Is the worker well?
        self.build = gauge("build_info", "Always 1; names the release.", "version")
        self.ready = gauge("ready", "1 while the worker is in its group, reaches the broker and is not paused.")
        self.paused = gauge("paused", "1 while a fault of the surroundings, such as a lost mount, holds up the work.")
        self.progress = gauge("last_progress_timestamp_seconds", "When the loop last turned. It turns when idle too.")
        self.partitions = gauge("assigned_partitions", "Input partitions that this replica holds.")
        self.transactions = counter("transactions", "Transactions by result: committed or failed.", "result")
        self.rebalances = counter("rebalances", "Times that the group dealt this replica its partitions.")
        self.offset_resets = counter("offset_resets", "Times that events expired, or their topic was made anew.")
        self.offset_read_failures = counter(
            "offset_read_failures", "Failed reads of the group's offsets. A hanging transaction makes every one fail."
        )
        self.isolated = counter("isolated_events", "Events run in a child process, as suspects of an earlier crash.")

        # Which models serve? `role` is grants, triage or shadow.
        self.model = gauge("model_info", "Always 1; names the active model of each role.", "role", "model")
        self.reloads = counter("model_reloads", "Changed model files by result: loaded or refused.", "role", "result")
        self.reload_failed = gauge("model_reload_failed", "1 while the file in place is one that was refused.", "role")

        # Are they right? Versions in feedback come from outside, so all but a bounded few are labelled "other".
        self.feedback = counter("feedback_messages", "Feedback messages, by what became of them.", "result")
        verdict = ("model", "audit", "status", "field", "verdict")
        self.verdicts = counter("feedback_verdicts", "Grants that indexers judged right, wrong or missed.", *verdict)
        self.retractions = counter("feedback_retractions", "Verdicts taken back by a correction; subtract.", *verdict)
        self.tag_agreement = counter(
            "tag_agreement", "Grants of articles with tagged awards, found in text, tags or both.", "model", "found_in"
        )
        self.labelled_score = gauge(
            "labelled_set_score", "The active model's precision, recall and f1 on --labelled-set.", "model", "measure"
        )

        # How does a candidate differ? `model` is the shadow model's version.
        self.shadow_articles = counter(
            "shadow_articles", "Articles also given to the shadow model: same, different or failed.", "model", "result"
        )
        self.shadow_grants = counter(
            "shadow_grants", "Grants, by how the two models compare on them.", "model", "result"
        )

        # Triage. Categories come from the model file.
        self.triage = counter("triage_decisions", "Decisions: selected or rejected.", "category", "decision")

        # rate() misses the first increment of a series that did not exist before it.
        for metric, values in (
            (self.articles, OUTCOMES),
            (self.dead_letters, tuple(Reason)),
            (self.transactions, ("committed", "failed")),
        ):
            for value in values:
                metric.labels(value)
