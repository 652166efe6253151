"""A worker that is turned by hand, by default on the fake cluster."""

from grantline.grants.model import DEFAULT_MODEL
from grantline.pipeline import Pipeline
from grantline.stream.kafka import headers
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.health import Health
from grantline.stream.monitoring.metrics import Metrics
from grantline.stream.worker.loop import Worker
from grantline.stream.worker.models import Models, ModelSettings
from grantline.stream.worker.session import StreamSettings
from grantline.stream.worker.tally import Tally
from tests.stream.fake_kafka import FakeCluster
from tests.support.waiting import wait_for

TOPICS = Topics()


def fake_cluster(topics=TOPICS):
    cluster = FakeCluster()
    for topic in topics.configs():
        cluster.create(topic)
    return cluster


class Rig:
    def __init__(
        self,
        cluster=None,
        topics=TOPICS,
        policy="earliest",
        stall_seconds=60,
        clock=None,
        group="group",
        replica="replica",
        **models,
    ):
        self.cluster, self.topics = cluster or fake_cluster(topics), topics
        self.clock = clock or self.cluster.clock
        self.metrics = Metrics()
        self.health, tally = Health(self.metrics, self.clock, stall_seconds), Tally(self.metrics, self.clock)
        self.models = Models(ModelSettings(**{"model": DEFAULT_MODEL, **models}), tally)
        settings = StreamSettings(topics, group, replica, policy)
        self.worker = Worker(self.cluster, settings, self.models, self.health, tally, self.clock)

    def send(self, *events):
        for event in events:
            self.cluster.append(self.topics.input, *event)

    def run(self, steps=20):
        for _ in range(steps):
            self.worker.step()

    def run_until(self, condition):
        return wait_for(
            lambda: self.run(1) or condition(), lambda: f"a worker that says: {self.health.unready()}", pause=0
        )

    def process(self, count):
        """Turns until so many events have been committed in all."""
        self.run_until(lambda: self.metric("processing_seconds_count") >= count)

    def reload(self):
        for reloader in self.models.reloaders.values():
            reloader.look()
            reloader.look()
        self.run(1)

    def metric(self, name, **labels):
        return self.metrics.registry.get_sample_value(f"grantline_{name}", labels)

    @property
    def output(self):
        return self.cluster.read(self.topics.output)

    @property
    def letters(self):
        return self.cluster.read(self.topics.dead_letters)

    @property
    def reasons(self):
        return [letter.header(headers.REASON) for letter in self.letters]


def before_processing(monkeypatch, action):
    """Calls `action(event)` whenever the pipeline reads an article."""
    read = Pipeline._read

    def patched(pipeline, event):
        action(event)
        return read(pipeline, event)

    monkeypatch.setattr(Pipeline, "_read", patched)
