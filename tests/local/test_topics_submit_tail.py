import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from confluent_kafka import Producer
from lxml import etree

from grantline.cli.main import main
from grantline.events import Event, parse_event
from grantline.grants.model import DEFAULT_MODEL, GrantModel
from grantline.model.file import read_model_file
from grantline.pipeline import Pipeline
from grantline.stream.kafka.connection import Connection
from grantline.stream.tools.tail import read_topics
from tests.support.commands import running
from tests.support.names import unique
from tests.support.waiting import wait_for


class Cluster:
    def __init__(self, bootstrap):
        self.bootstrap = bootstrap
        self.topics = {
            role: unique(role) for role in ("input", "output", "dead-letter", "triage", "feedback", "funding")
        }
        self.options = [f"--bootstrap={bootstrap}", *(f"--{role}-topic={name}" for role, name in self.topics.items())]

    def run(self, *arguments):
        return CliRunner().invoke(main, [*map(str, arguments), *self.options], catch_exceptions=False)

    def submitted(self):
        messages = read_topics(Connection(self.bootstrap), [self.topics["input"]])
        return {message.key.decode(): parse_event(message.value) for message in messages}

    def publish(self, *messages):
        producer = Producer({"bootstrap.servers": self.bootstrap})
        for key, value in messages:
            producer.produce(self.topics["output"], value, key)
        assert producer.flush(60) == 0


@pytest.fixture
def cluster(bootstrap):
    cluster = Cluster(bootstrap)
    created = cluster.run("topics", "--partitions=1").stdout.splitlines()
    assert created == [f"{name}\tcreated" for name in cluster.topics.values()]
    return cluster


def record(article_id, number):
    event = Event(article_id, f"This work was supported by NIH grant {number}.")
    return article_id, json.dumps(Pipeline(GrantModel(read_model_file(DEFAULT_MODEL))).process(event).record)


def numbers(result):
    return [grant["number"] for line in result.stdout.splitlines() for grant in json.loads(line)["grants"]]


@pytest.mark.parametrize("arguments", [("tail",), ("submit", __file__)])
def test_a_missing_topic_gets_one_line(bootstrap, arguments):
    result = Cluster(bootstrap).run(*arguments)
    assert result.exit_code == 2
    assert "`grantline topics` creates" in result.stderr


def test_submit_sends_files_and_names_what_it_cannot(cluster, tmp_path):
    (tmp_path / "paper.txt").write_text("Some words.")
    result = cluster.run("submit", tmp_path, tmp_path / "absent.xml", "--publisher=acme")
    assert result.exit_code == 1
    assert "absent.xml: refused" in result.stderr
    (event,) = cluster.submitted().values()
    assert (event.publisher, event.content) == ("acme", b"Some words.")


def test_submit_sends_the_events_around_a_bad_and_an_oversized_one(cluster, tmp_path):
    events = [{"article_id": "a", "content": "Words."}, {"article_id": "huge", "content": "x" * (17 << 20)}, {}]
    events.append({"article_id": "b", "deleted": True})
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, events)))
    result = cluster.run("submit", "--events", tmp_path / "events.jsonl")
    assert result.exit_code == 1
    assert "events.jsonl:2: refused: over_limit" in result.stderr
    assert "events.jsonl:3: refused: invalid_event" in result.stderr
    assert cluster.submitted() == {"a": Event("a", "Words."), "b": Event("b", deleted=True)}


def test_submit_does_not_sit_on_an_event_from_an_open_pipe(cluster):
    command = [sys.executable, "-m", "grantline", "submit", "--events=-", *cluster.options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as submit:
        submit.stdin.write(b'{"article_id": "a", "content": "Words."}\n')
        assert list(wait_for(cluster.submitted, "the event")) == ["a"]
    assert submit.returncode == 0


def test_tail_shows_the_history_or_what_stands(cluster):
    cluster.publish(record("a", "R01GM111111"), record("b", "R01GM222222"), record("a", "R01GM333333"), ("b", None))
    history = cluster.run("tail")
    assert numbers(history) == ["R01GM111111", "R01GM222222", "R01GM333333"]
    assert "b: withdrawn" in history.stderr
    assert numbers(cluster.run("tail", "--latest")) == ["R01GM333333"]
    assert numbers(cluster.run("tail", "--triage")) == []


def test_tail_passes_over_foreign_messages(cluster):
    cluster.publish(("x", b"\xff"), ("y", b"[]"), ("z", b'{"schema_version": 1}'), record("a", "R01GM111111"))
    result = cluster.run("tail")
    assert (result.exit_code, result.stderr.count("skipped"), numbers(result)) == (1, 3, ["R01GM111111"])


def test_a_followed_export_has_only_new_records_and_is_closed_on_sigterm(cluster):
    cluster.publish(record("old", "R01GM111111"))
    with running("tail", "--new", "--to=jats", *cluster.options) as tail:
        tail.wait_for_output("Following")
        cluster.publish(record("new", "R01GM222222"))
        tail.wait_for_output('article-id="new"')
        assert tail.stop() == 0
        document = tail.output[tail.output.index("<") : tail.output.rindex(">") + 1]
    assert etree.fromstring(document.encode()).xpath("//@article-id") == ["new"]
