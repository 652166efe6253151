"""Topics of a test's own on a real broker, and real workers on them."""

import contextlib
import time

import orjson
from prometheus_client.parser import text_string_to_metric_families

from grantline.stream.kafka.topics import Topics, create_topics
from grantline.stream.tools.submit import Submitter
from tests.stream.real_kafka import RealCluster
from tests.stream.rig import Rig
from tests.support.commands import grantline, http_get, running
from tests.support.names import unique
from tests.support.waiting import wait_for


class Deployment:
    def __init__(self, bootstrap, partitions=2, dead_letter_limit=None):
        self.cluster, self.group = RealCluster(bootstrap), unique("group")
        self.topics = topics = Topics(*map(unique, ("events", "records", "letters", "triage", "feedback", "funding")))
        if dead_letter_limit:
            self.cluster.create(topics.dead_letters, dead_letter_limit)
        create_topics(self.cluster.connection, topics, partitions)
        self.env = {
            "GRANTLINE_BOOTSTRAP": bootstrap,
            "GRANTLINE_GROUP": self.group,
            "GRANTLINE_METRICS_PORT": 0,
            "GRANTLINE_INPUT_TOPIC": topics.input,
            "GRANTLINE_OUTPUT_TOPIC": topics.output,
            "GRANTLINE_DEAD_LETTER_TOPIC": topics.dead_letters,
            "GRANTLINE_TRIAGE_TOPIC": topics.triage,
            "GRANTLINE_FEEDBACK_TOPIC": topics.feedback,
            "GRANTLINE_FUNDING_TOPIC": topics.funding,
        }

    def send(self, *events):
        with Submitter(self.cluster.connection, self.topics.input) as submitter:
            for event in events:
                submitter.send(*event)

    def output(self, count):
        return self.cluster.wait_for_messages(self.topics.output, count)

    def letters(self, count):
        return self.cluster.wait_for_messages(self.topics.dead_letters, count)

    def command(self, *arguments, **env):
        return grantline(*arguments, env=self.env | env)

    @contextlib.contextmanager
    def in_process(self, cluster=None, **models):
        """A worker that the test turns by hand."""
        rig = Rig(cluster or self.cluster, self.topics, clock=time, group=self.group, replica=self.group, **models)
        with contextlib.closing(rig.worker):
            yield rig

    @contextlib.contextmanager
    def worker(self, *arguments, **env):
        with running("run", *arguments, env=self.env | env) as command:
            command.wait_for_output('"starting"')
            yield Replica(command)

    @contextlib.contextmanager
    def server(self, database, *arguments, **env):
        with running("serve", f"--database={database}", "--port=0", *arguments, env=self.env | env) as command:
            command.wait_for_output('"listening"')
            yield Replica(command, "listening")


class Replica:
    def __init__(self, command, announcement="serving metrics"):
        self.command = command
        self.port = self.logs(announcement)[0]["port"]

    def logs(self, event):
        lines = self.command.output.split("\n")[:-1]
        return [line for line in map(orjson.loads, lines) if line["event"] == event]

    def status(self, path):
        return http_get(self.port, path)[0]

    def wait_until_ready(self):
        wait_for(lambda: self.status("/readyz") == 200, "readiness")

    def metric(self, name, **labels):
        """The sum of the series that have these labels."""
        families = text_string_to_metric_families(http_get(self.port, "/metrics")[1])
        samples = (sample for family in families for sample in family.samples if sample.name == f"grantline_{name}")
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def wait_for_metric(self, value, name, **labels):
        wait_for(lambda: self.metric(name, **labels) == value, f"{name} {labels} to be {value}")
