"""`grantline run` as a process, on a real broker."""

import contextlib
import os
import signal
import sys

import orjson

from grantline.grants.model import DEFAULT_MODEL
from grantline.model.file import unpack
from grantline.model.publish import write_atomically
from tests.stream.articles import event, keys, other_model, records
from tests.stream.deployment import Deployment
from tests.support.commands import http_get
from tests.support.names import unique
from tests.support.waiting import wait_for
from tests.triage.tiny import tiny_triage_model


def test_two_replicas_give_what_extract_gives_through_a_corrupt_and_a_good_model(deployment, tmp_path):
    old, new, live = DEFAULT_MODEL, tmp_path / "new.model", tmp_path / "live.model"
    new.write_bytes(other_model("second")[0])
    live.write_bytes(old.read_bytes())
    events = [event(f"10.5555/{n}", f"This work was supported by NIH grant R01GM{123000 + n}.") for n in range(90)]

    with deployment.worker("--model", live) as first, deployment.worker(GRANTLINE_MODEL=live) as second:
        replicas = (first, second)
        for replica in replicas:
            replica.wait_for_metric(1, "assigned_partitions")
        deployment.send(*events[:30])
        live.write_bytes(old.read_bytes()[:100])
        for replica in replicas:
            replica.wait_for_metric(1, "model_reload_failed")
        deployment.send(*events[30:60])
        deployment.output(60)
        write_atomically(new.read_bytes(), live)
        for replica in replicas:
            replica.wait_for_metric(1, "model_reloads_total", result="loaded")
        deployment.send(*events[60:])
        wait_for(lambda: first.metric("articles_total") + second.metric("articles_total") == 90)
        assert all(replica.metric("articles_total") and replica.status("/healthz") == 200 for replica in replicas)

        first.command.process.send_signal(signal.SIGHUP)
        wait_for(lambda: first.logs("model unchanged"))
        assert [replica.command.stop() for replica in replicas] == [0, 0]

    expected = []
    for model, part in ((old, events[:60]), (new, events[60:])):
        (tmp_path / "events.jsonl").write_bytes(b"\n".join(value for _, value in part))
        expected += deployment.command(
            "extract", "--events", tmp_path / "events.jsonl", "--model", model
        ).stdout.splitlines()
    assert sorted(message.value.decode() for message in deployment.output(90)) == sorted(expected)
    with deployment.cluster.admin() as admin:
        assert admin.describe_groups([deployment.group])[deployment.group]["members"] == []


def test_the_triage_model_reloads_while_grants_go_on(deployment, tmp_path):
    old, new = tiny_triage_model(Tumor=["sarcoma"]), tiny_triage_model(Tumor=["sarcoma"], Allele=["knockout"])
    (live := tmp_path / "triage.model").write_bytes(old)
    deployment.cluster.create(selected := unique("selected"))
    sent = []

    def send_one():
        sent.append(f"article-{len(sent)}")
        deployment.send(event(sent[-1], title="A knockout mouse"))

    with deployment.worker("--triage-model", live, "--selected-topic", selected) as replica:
        send_one()
        deployment.output(1)
        write_atomically(new, live)
        wait_for(lambda: send_one() or replica.metric("triage_decisions_total", category="Allele", decision="selected"))
        output = records(deployment.output(len(sent)))

    assert sorted(record["article_id"] for record in output) == sorted(sent)
    assert all(record["grants"][0]["number"] == "R01GM123456" for record in output)
    assert {record["triage_model"] for record in output} == {unpack(old).version, unpack(new).version}
    chosen = [record["article_id"] for record in output if record["triage_model"] == unpack(new).version]
    assert sorted(keys(deployment.cluster.wait_for_messages(selected, len(chosen)))) == sorted(chosen)


def test_it_waits_out_a_broker_that_is_down_at_the_start_and_one_that_freezes(own_broker):
    deployment = Deployment(own_broker.bootstrap)
    deployment.send(event("a"))
    with contextlib.ExitStack() as stack:
        with own_broker.down():
            replica = stack.enter_context(deployment.worker())
            wait_for(lambda: "cannot reach Kafka" in http_get(replica.port, "/readyz")[1])
            assert (replica.status("/readyz"), replica.status("/healthz")) == (503, 200)
        replica.wait_until_ready()
        with own_broker.frozen():
            wait_for(lambda: replica.status("/readyz") == 503)
        replica.wait_until_ready()
        deployment.send(event("b"))
        assert sorted(keys(deployment.output(2))) == ["a", "b"]


KILLER = """
import ctypes, resource
from grantline.pipeline import Pipeline
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
read = Pipeline._read
Pipeline._read = lambda self, event: ctypes.string_at(0) if event.article_id == "killer" else read(self, event)
"""


def test_an_event_that_crashes_real_processes_ends_as_a_dead_letter(bootstrap, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(KILLER)
    deployment = Deployment(bootstrap, partitions=1)
    deployment.send(event("a"), event("killer"), event("b"))
    env = {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
        "GRANTLINE_KAFKA_SETTING": "session_timeout_ms=4000",
    }

    assert deployment.command("run", **env).returncode == -signal.SIGSEGV
    with deployment.worker(**env) as replica:
        assert keys(deployment.output(2)) == ["a", "b"]
        replica.wait_for_metric(1, "dead_letters_total", reason="crashed_worker")
        assert replica.command.stop() == 0
    assert keys(deployment.letters(1)) == ["killer"]


def test_a_topic_made_anew_under_a_paused_worker_is_read_whole(bootstrap):
    deployment = Deployment(bootstrap, partitions=1)
    old, new = [f"old-{n}" for n in range(10)], [f"new-{n}" for n in range(30)]
    deployment.send(*map(event, old))
    with deployment.in_process() as rig:
        rig.process(10)
        deployment.cluster.remake(deployment.topics.input)
        deployment.send(*map(event, new))
        rig.process(40)
        assert rig.metric("offset_resets_total") == 1
    assert keys(deployment.output(40)) == old + new


def test_a_missing_topic_gets_one_line(deployment):
    result = deployment.command("run", "--output-topic", "absent", "--log-level", "error")
    assert result.returncode == 2
    assert result.stderr == "Error: there is no topic called absent; `grantline topics` creates the topics\n"


def test_feedback_is_counted(deployment):
    with deployment.worker() as replica:
        deployment.send(event("a"))
        verdict = {"feedback_id": "f1", "record": records(deployment.output(1))[0], "grants": []}
        for _ in range(2):
            deployment.cluster.append(deployment.topics.feedback, b"a", orjson.dumps(verdict))
        replica.wait_for_metric(1, "feedback_messages_total", result="repeated")
        assert replica.metric("feedback_verdicts_total", verdict="false_positive") == 1
