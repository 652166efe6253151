"""The loop: what goes where, and that nothing is lost or repeated when a step fails."""

import re

import orjson
import pytest
from structlog.testing import capture_logs

from grantline.errors import GrantlineError, UsageError
from grantline.events import parse_event
from grantline.stream.kafka import headers
from grantline.stream.kafka.messages import Checkpoint, Partition
from grantline.stream.kafka.topics import Topics
from grantline.stream.worker import batch
from grantline.stream.worker.tally import MAX_PUBLISHERS
from tests.stream.articles import event, keys, records
from tests.stream.rig import TOPICS, Rig, before_processing
from tests.triage.tiny import tiny_triage_model


def test_each_kind_of_event_has_one_result_in_its_own_topic():
    rig = Rig()
    _, funded = event("a", revision=2)
    rig.send((b"another key", funded), event("b", None, title="A title"), event("c", None, deleted=True), (b"d", b"{"))
    rig.run()

    record, tombstone = rig.output
    assert (record.key, record.value) == (
        b"a",
        orjson.dumps(rig.models.processor.pipeline.process(parse_event(funded)).record),
    )
    assert [grant["number"] for grant in records([record])[0]["grants"]] == ["R01GM123456"]
    assert (tombstone.key, tombstone.value) == (b"c", None)
    assert [tombstone.header(name) for name in (headers.SOURCE_TOPIC, headers.SOURCE_OFFSET)] == [TOPICS.input, "2"]
    assert [each["coverage"] for each in records(rig.cluster.read(TOPICS.triage))] == ["metadata"]
    assert [(letter.key, letter.value) for letter in rig.letters] == [(b"d", b"{")]
    for outcome in ("record", "metadata", "tombstone", "dead_letter"):
        assert rig.metric("articles_total", outcome=outcome) == 1
    assert rig.metric("sentences_scored_total") > 0
    assert rig.metric("processing_seconds_count") == rig.metric("event_to_commit_seconds_count") == 4


def test_selected_articles_are_copied_in_the_same_transaction(tmp_path):
    (model := tmp_path / "triage.model").write_bytes(tiny_triage_model(Tumor=["sarcoma"]))
    rig = Rig(topics=Topics(selected="selected"), triage_model=model)
    rig.send(event("a", title="Sarcoma"), event("b", title="Bees"), event("c", None, title="A sarcoma"))
    rig.send(event("a", None, deleted=True))
    rig.run()

    selected = rig.cluster.read("selected")
    assert keys(selected) == ["a", "c", "a"]
    assert (selected[0].value, selected[2].value) == (rig.output[0].value, None)
    assert [count for count in rig.cluster.commits if count] == [7]
    assert rig.metric("triage_decisions_total", category="Tumor", decision="selected") == 2
    assert rig.metric("triage_decisions_total", category="Tumor", decision="rejected") == 1


@pytest.mark.parametrize("fault", ["lost", "unacknowledged"])
def test_a_commit_of_unknown_outcome_neither_loses_nor_repeats(fault):
    rig = Rig()
    rig.run()
    rig.cluster.commit_faults = [fault]
    rig.send(event("a"), (b"bad", b"{"), event("b"))
    rig.run(1)
    assert rig.metric("articles_total", outcome="record") == 0
    assert rig.metric("transactions_total", result="failed") == 1
    rig.send(event("c"))
    rig.run()

    assert keys(rig.output) == ["a", "b", "c"]
    assert keys(rig.letters) == ["bad"]


def test_a_hanging_transaction_is_counted_and_points_to_its_repair(pytestconfig):
    rig = Rig()
    rig.send(event("a"))
    rig.cluster.down = True
    rig.run(3)
    assert rig.metric("offset_read_failures_total") == 0
    rig.cluster.down, rig.cluster.transaction_hangs = False, True
    rig.run(3)
    assert (rig.metric("offset_read_failures_total"), rig.output) == (3, [])
    heading, page = re.search(r'see "(.+)" in (\S+)', rig.health.unready()).groups()
    assert f"## {heading}\n" in (pytestconfig.rootpath / page).read_text()
    rig.cluster.transaction_hangs = False
    rig.run()
    assert (keys(rig.output), rig.health.unready()) == (["a"], None)


def test_a_batch_overtaken_by_a_rebalance_is_done_again(monkeypatch):
    rig = Rig()
    rig.run()
    rebalances = [rig.cluster.rebalance]
    before_processing(monkeypatch, lambda _: rebalances and rebalances.pop()("group"))
    rig.send(event("a"), event("b"))
    rig.run()

    assert rig.metric("transactions_total", result="failed") == 1
    assert keys(rig.output) == ["a", "b"]
    assert rig.metric("articles_total", outcome="record") == 2


def test_a_message_polled_without_membership_is_not_committed(monkeypatch):
    rig = Rig()
    rig.run()
    rig.send(event("a"))
    with monkeypatch.context() as evicted:
        evicted.setattr("tests.stream.fake_kafka.FakeConsumer.membership", lambda _: None)
        rig.run()
        assert (rig.output, rig.health.unready()) == ([], "joining the group")
    rig.run()
    assert keys(rig.output) == ["a"]


def test_it_waits_out_a_broker_that_is_down_at_the_start_and_later():
    rig = Rig()
    for article in "ab":
        rig.cluster.down = True
        with capture_logs() as logs:
            rig.run(30)
        assert "cannot reach" in rig.health.unready()
        assert (rig.health.stalled(), rig.metric("ready"), len(logs)) == (None, 0, 1)
        rig.send(event(article))
        rig.cluster.down = False
        rig.run()
        assert (rig.health.unready(), rig.metric("ready")) == (None, 1)
    assert keys(rig.output) == ["a", "b"]


@pytest.mark.parametrize("stuck", ["next_fetched", "membership"])
def test_a_client_that_is_stuck_without_an_error_is_replaced(stuck, monkeypatch):
    rig = Rig()
    rig.run()
    monkeypatch.setattr(rig.worker._session.consumer, "poll", rig.clock.sleep)
    monkeypatch.setattr(rig.worker._session.consumer, stuck, lambda: None)
    rig.send(event("a"))
    rig.run(2000)
    assert keys(rig.output) == ["a"]


def test_a_missing_topic_ends_a_new_worker_but_not_one_that_has_worked():
    rig = Rig()
    rig.run()
    del rig.cluster.limits[TOPICS.output]
    rig.worker.close()
    rig.run()
    assert "no topic called grant-records" in rig.health.unready()
    with pytest.raises(UsageError, match="no topic called grant-records"):
        Rig(rig.cluster).run()


def test_it_does_without_the_triage_and_feedback_topics_until_one_is_needed():
    rig = Rig()
    del rig.cluster.limits[TOPICS.triage], rig.cluster.limits[TOPICS.feedback]
    rig.send(event("a"), event("b", None, title="A title"))
    rig.run()
    assert keys(rig.output) == ["a"]
    assert "no topic called article-triage" in rig.health.unready()
    rig.cluster.create(TOPICS.triage)
    rig.run()
    assert (keys(rig.cluster.read(TOPICS.triage)), rig.health.unready()) == (["b"], None)


def test_batches_are_bounded_in_count_bytes_and_time(monkeypatch):
    rig = Rig()
    rig.run()
    rig.send(*[(b"k", b"{")] * (batch.MAX_MESSAGES + 1))
    rig.run()
    assert rig.cluster.commits == [batch.MAX_MESSAGES, 1]

    rig.send(*[(b"k", b"{" * 1_000_000)] * 40)
    rig.run()
    assert rig.cluster.commits[2:] == [34, 6]

    before_processing(monkeypatch, lambda _: rig.clock.sleep(batch.MIN_SECONDS * 0.6))
    rig.send(event("a"), event("b"), event("c"))
    rig.run()
    assert rig.cluster.commits[4:] == [2, 1]


def test_batches_grow_when_commits_are_slow(monkeypatch):
    rig = Rig()
    rig.run()
    rig.cluster.commit_seconds = 5
    before_processing(monkeypatch, lambda _: rig.clock.sleep(0.25))
    rig.send(*map(event, "abcdefghij"))
    rig.run()
    assert rig.cluster.commits == [1, 8, 1]


def test_batches_shrink_until_a_slow_link_carries_them_and_grow_again():
    rig = Rig()
    large = [(b"k", b"{" * 500_000)] * 12
    rig.cluster.bytes_a_second = 150_000
    rig.send(*large)
    rig.run(40)
    assert len(rig.letters) == 12

    rig.cluster.bytes_a_second = float("inf")
    for _ in range(3):
        rig.send(*large)
        rig.run()
    assert rig.cluster.commits[-1] == 12


def test_one_large_event_gets_the_time_that_its_bytes_need_and_is_no_stall():
    rig = Rig()
    rig.cluster.create(TOPICS.dead_letters, 16 << 20)
    rig.cluster.bytes_a_second, rig.cluster.commit_seconds = 100_000, 120
    rig.send((b"large", b"{" * 12_000_000))
    rig.run(2)
    assert (keys(rig.letters), rig.metric("transactions_total", result="failed")) == (["large"], 0)
    assert rig.health.stalled() is None

    rig.send(event("a"))
    rig.run()
    assert (keys(rig.output), rig.cluster.producers["replica"].seconds) == (["a"], 8)


@pytest.mark.parametrize("count", [1, 5], ids=["shorter than before", "longer"])
def test_a_topic_made_anew_is_read_from_its_start_and_loudly(count):
    rig = Rig()
    rig.send(event("a"), event("b"))
    rig.run()
    rig.cluster.remake(TOPICS.input)
    rig.send(*map(event, "vwxyz"[:count]))
    with capture_logs() as logs:
        rig.run()
    assert keys(rig.output) == ["a", "b", *"vwxyz"[:count]]
    assert [line["cause"] for line in logs if line["log_level"] == "error"] == [
        "the topic article-events was made anew"
    ]
    assert rig.metric("offset_resets_total") == 1


def test_an_offset_that_was_committed_as_its_topic_was_made_anew_is_not_believed():
    rig = Rig()
    rig.send(event("a"))
    rig.run()
    late = dict(rig.cluster.offsets["group"])
    rig.cluster.remake(TOPICS.input)
    rig.cluster.offsets["group"] = late
    rig.send(event("y"), event("z"))
    Rig(rig.cluster).run()
    assert keys(rig.output) == ["a", "y", "z"]


def test_an_offset_that_names_no_topic_id_is_believed():
    rig = Rig()
    rig.send(event("a"), event("b"))
    rig.cluster.offsets["group"][Partition(TOPICS.input, 0)] = Checkpoint.of(1, "")
    rig.run()
    assert keys(rig.output) == ["b"]


def test_a_topic_made_anew_stops_a_worker_that_is_told_to():
    rig = Rig(policy="stop")
    rig.run()
    rig.cluster.remake(TOPICS.input)
    with pytest.raises(GrantlineError, match="the topic article-events was made anew"):
        rig.run()


def test_a_group_whose_offsets_have_expired_says_that_it_starts_again():
    rig = Rig()
    rig.send(event("a"))
    rig.run()

    def warnings_at_restart():
        rig.worker.close()
        with capture_logs() as logs:
            rig.run()
        return [line["offsets"] for line in logs if line["log_level"] == "warning"]

    assert warnings_at_restart() == []
    rig.cluster.offsets.clear()
    assert warnings_at_restart() == [{"article-events/0": 1}]


def test_a_stop_commits_the_batch_in_hand_and_takes_no_more(monkeypatch):
    rig = Rig()
    before_processing(monkeypatch, lambda event: event.article_id == "b" and rig.health.stop())
    rig.send(event("a"), event("b"), event("c"))
    rig.worker.run()
    assert (keys(rig.output), rig.health.unready()) == (["a", "b"], "stopping")

    successor = Rig(rig.cluster)
    successor.run()
    assert keys(successor.output) == ["a", "b", "c"]


def expired_events(policy):
    rig = Rig(policy=policy)
    rig.send(event("a"))
    rig.run()
    rig.worker.close()
    rig.send(event("b"), event("c"), event("d"))
    rig.cluster.delete_before(TOPICS.input, 3)
    return rig


def test_expired_events_are_skipped_loudly():
    rig = expired_events("earliest")
    with capture_logs() as logs:
        rig.run()
    assert keys(rig.output) == ["a", "d"]
    assert [line["skipped"] for line in logs if line["log_level"] == "error"] == [2]
    assert rig.metric("offset_resets_total") == 1


def test_expired_events_stop_a_worker_that_is_told_to():
    rig = expired_events("stop")
    with pytest.raises(GrantlineError, match="offset 1 is no longer in article-events/0, which now starts at 3"):
        rig.run()
    assert keys(rig.output) == ["a"]


def test_lag_is_shown_for_held_partitions_only(monkeypatch):
    rig = Rig()
    before_processing(monkeypatch, lambda _: rig.clock.sleep(5))
    rig.send(event("a"), event("b"), event("c"))
    rig.run(2)
    assert rig.metric("lag_messages", topic=TOPICS.input, partition="0") == 2
    rig.worker.close()
    assert rig.metric("lag_messages", topic=TOPICS.input, partition="0") is None


def test_each_publishers_events_are_counted_under_a_bounded_number_of_labels():
    rig, odd = Rig(), 'A "press"}\n'
    rig.send(event("a", publisher=odd), event("b", "", publisher=odd), event("c"))
    rig.send(*(event("d", None, deleted=True, publisher=str(number)) for number in range(MAX_PUBLISHERS + 8)))
    rig.run()
    counts = {(odd, "record"): 1, (odd, "dead_letter"): 1, ("none", "record"): 1, ("other", "tombstone"): 10}
    for (publisher, outcome), count in counts.items():
        assert rig.metric("publisher_articles_total", publisher=publisher, outcome=outcome) == count
