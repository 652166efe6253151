"""An event that kills or hangs its process becomes a dead letter. A good event never does, whoever is killed."""

import contextlib
import ctypes
import faulthandler
import os
import re
import signal
import sys

import pytest

from grantline.sources.content_root import read_content
from grantline.stream import processor
from grantline.stream.kafka import headers
from grantline.stream.kafka.messages import Partition
from grantline.stream.poison import sandbox
from grantline.stream.worker import batch
from tests.stream.articles import event, keys
from tests.stream.rig import TOPICS, Rig, before_processing, fake_cluster

TEST_PROCESS = os.getpid()


class ReplicaDied(BaseException):
    """Stands for the death of the worker's own process, which here is the test's."""


def segfault():
    faulthandler.disable()
    ctypes.string_at(0)


def hang_in_c():
    re.match("(a+)+b", "a" * 100)


def kill_self():
    os.kill(os.getpid(), signal.SIGKILL)


def killer(monkeypatch, harm, articles=("killer",)):
    def action(event):
        if event.article_id in articles:
            if os.getpid() == TEST_PROCESS:
                raise ReplicaDied
            harm()

    before_processing(monkeypatch, action)


def restart_until_done(cluster, **options):
    for deaths in range(4):
        rig = Rig(cluster, **options)
        with contextlib.closing(rig.worker), contextlib.suppress(ReplicaDied):
            rig.run()
            return rig, deaths
    raise AssertionError("a crash loop")


def running_cluster(*events):
    """One whose worker has been up, and has just died of the events."""
    rig = Rig()
    rig.run()
    rig.send(*events)
    with pytest.raises(ReplicaDied):
        rig.run()
    return rig.cluster


@pytest.mark.parametrize(
    ("harm", "detail"),
    [(segfault, "died of signal 11"), (kill_self, "died of signal 9"), (hang_in_c, "did not finish")],
)
def test_a_killer_takes_down_two_replicas_at_most(monkeypatch, harm, detail):
    killer(monkeypatch, harm)
    cluster = running_cluster(event("a"), event("killer", publisher="P"), event("b"))
    rig, further_deaths = restart_until_done(cluster, stall_seconds=2 if harm is hang_in_c else 60)

    assert further_deaths == 1
    assert (keys(rig.output), keys(rig.letters), rig.reasons) == (["a", "b"], ["killer"], ["crashed_worker"])
    assert detail in rig.letters[0].header(headers.DETAIL)
    assert rig.letters[0].header(headers.PUBLISHER) == "P"


@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit is Linux's")
def test_a_suspect_cannot_take_all_of_its_containers_memory(monkeypatch, tmp_path):
    (tmp_path / "memory.max").write_text(f"{3 << 30}\n")
    monkeypatch.setattr(sandbox, "CONTAINER_MEMORY_LIMIT", tmp_path / "memory.max")
    killer(monkeypatch, lambda: bytes(3 << 30))
    rig, _ = restart_until_done(running_cluster(event("killer"), event("a")))
    assert (keys(rig.output), rig.letters[0].header(headers.DETAIL).split(":")[0]) == (["a"], "MemoryError")


def test_the_note_stays_while_smaller_batches_creep_up_on_the_killer(monkeypatch):
    killer(monkeypatch, kill_self)
    cluster = running_cluster(*map(event, "abcde"), event("killer"))
    monkeypatch.setattr(batch, "MAX_MESSAGES", 2)
    rig, further_deaths = restart_until_done(cluster)
    assert (further_deaths, keys(rig.output), keys(rig.letters)) == (1, list("abcde"), ["killer"])


def test_a_run_of_killers_costs_no_more_replicas(monkeypatch):
    killer(monkeypatch, kill_self)
    cluster = fake_cluster()
    for each in (event("killer"), *[(b"bad", b"{")] * (2 * batch.MAX_MESSAGES), event("killer"), event("a")):
        cluster.append(TOPICS.input, *each)
    rig, deaths = restart_until_done(cluster)
    assert (deaths, keys(rig.output), rig.reasons.count("crashed_worker")) == (1, ["a"], 2)


def test_no_number_of_sigkills_condemns_a_good_event(monkeypatch):
    cluster = fake_cluster()
    cluster.append(TOPICS.input, *event("a"))

    def die(*_):
        raise ReplicaDied

    with monkeypatch.context() as killed:
        killed.setattr(batch.Batch, "commit", die)
        with pytest.raises(AssertionError, match="a crash loop"):
            restart_until_done(cluster)
    rig, _ = restart_until_done(cluster)

    assert (keys(rig.output), rig.letters, rig.metric("isolated_events_total")) == (["a"], [], 1)
    assert cluster.offsets["group"][Partition(TOPICS.input, 0)][:2] == (1, "")


def test_a_child_killed_once_from_outside_condemns_nothing(monkeypatch, tmp_path):
    def once():
        with contextlib.suppress(FileExistsError):
            (tmp_path / "killed").mkdir()
            kill_self()

    killer(monkeypatch, once, articles=["a"])
    rig, _ = restart_until_done(running_cluster(event("a")))
    assert (tmp_path / "killed").exists()
    assert (keys(rig.output), rig.letters) == (["a"], [])


def test_children_that_die_of_anything_pause_the_worker_and_condemn_nothing(monkeypatch):
    killer(monkeypatch, kill_self, articles=["a"])
    cluster = running_cluster(event("a"))
    before_processing(monkeypatch, lambda _: os.getpid() != TEST_PROCESS and kill_self())
    rig, _ = restart_until_done(cluster)
    assert (rig.output, rig.letters) == ([], [])
    assert "no child process" in rig.health.unready()


@pytest.mark.parametrize(("hanging", "reasons"), [({"a.txt", "."}, []), ({"a.txt"}, ["crashed_worker"])])
def test_a_mount_that_hangs_condemns_nothing_but_a_file_that_does_is_refused(monkeypatch, tmp_path, hanging, reasons):
    def load(root, path):
        if path in hanging:
            if os.getpid() == TEST_PROCESS:
                raise ReplicaDied
            kill_self()  # spares the test the wait for the time limit
        return read_content(root, path)

    (tmp_path / "a.txt").touch()
    monkeypatch.setattr(processor, "read_content", load)
    rig, _ = restart_until_done(running_cluster(event("a", None, content_path="a.txt")), content_root=tmp_path)
    assert (rig.reasons, rig.metric("paused")) == (reasons, not reasons)


def test_an_orderly_rebalance_or_stop_within_a_backlog_isolates_nothing(monkeypatch):
    monkeypatch.setattr(batch, "MAX_MESSAGES", 1)
    rig = Rig()
    rig.send(*map(event, "abcd"))
    rig.run(2)
    rig.cluster.rejoin_asked = True
    rig.run(2)
    rig.health.stop()
    rig.worker.run()
    assert (keys(rig.output), rig.metric("isolated_events_total")) == (["a", "b"], 0)

    successor, _ = restart_until_done(rig.cluster)
    assert (keys(successor.output), successor.metric("isolated_events_total")) == (list("abcd"), 0)
