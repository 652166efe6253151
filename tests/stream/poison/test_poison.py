"""Bad input, a fault of the surroundings and a fault of the worker are told apart."""

import errno

import pytest

from grantline.sources import content_root
from grantline.stream.kafka import headers
from grantline.stream.processor import WorkerBroken
from tests.stream.articles import FUNDED, event, keys
from tests.stream.rig import TOPICS, Rig, before_processing


def test_bad_input_is_dead_lettered_however_much_comes():
    rig = Rig()
    rig.send(*[(b"bad", b"\xff{")] * 1000, event("a"))
    rig.run()
    assert (len(rig.letters), keys(rig.output)) == (1000, ["a"])


def test_a_dead_letter_keeps_the_event_and_says_where_and_why():
    rig = Rig()
    _, empty = event("a", "", publisher="Ørsted Press")
    rig.send(event("first"), (b"key", empty, [("trace", b"7"), (headers.REASON, b"forged")]), (None, None))
    rig.run()

    letter, blank = rig.letters
    assert (letter.key, letter.value, letter.header("trace")) == (b"key", empty, "7")
    assert [value for name, value in letter.headers if name == headers.REASON] == [b"empty_content"]
    assert [letter.header(name) for name in (headers.ARTICLE_ID, headers.PUBLISHER)] == ["a", "Ørsted Press"]
    assert (letter.header(headers.SOURCE_OFFSET), letter.header(headers.DETAIL)) == ("1", '"content" is empty')
    assert (blank.key, blank.value) == (None, b"")
    assert rig.metric("dead_letters_total", reason="empty_content") == 1


def many_grants(count):
    return "\n\n".join(f"This work was supported by NIH grant R01GM{123000 + number}." for number in range(count))


@pytest.mark.parametrize("broker_tells_its_limit", [True, False])
def test_a_record_too_large_for_its_topic_becomes_a_dead_letter(broker_tells_its_limit):
    rig = Rig()
    rig.cluster.create(TOPICS.output, limit=4000)
    if not broker_tells_its_limit:
        rig.cluster.told_limits[TOPICS.output] = 1 << 20
    large = event("large", many_grants(40))
    rig.send(event("a"), large, event("b"))
    rig.run()
    rig.worker.close()

    assert (keys(rig.output), rig.reasons) == (["a", "b"], ["record_too_large"])
    assert rig.letters[0].value == large[1]
    assert rig.metric("articles_total", outcome="record") == 2


@pytest.mark.parametrize(
    ("told_at_start", "told_after_lowering", "wait"),
    [(4000, 4000, 0), (1 << 20, 4000, 0), (1 << 20, 1 << 20, 600)],
    ids=["low from the start", "lowered meanwhile", "never told"],
)
def test_a_running_worker_heeds_a_limit_that_was_raised(told_at_start, told_after_lowering, wait):
    rig = Rig()
    rig.cluster.create(TOPICS.output, limit=4000)
    rig.cluster.told_limits[TOPICS.output] = told_at_start
    rig.run()
    rig.cluster.told_limits[TOPICS.output] = told_after_lowering
    rig.send(event("large", many_grants(40)))
    rig.run()

    rig.cluster.create(TOPICS.output)
    rig.cluster.told_limits.clear()
    rig.clock.sleep(wait)
    rig.run(1)
    rig.send(event("large", many_grants(40)))
    rig.run()
    rig.worker.close()
    assert (keys(rig.output), rig.reasons) == (["large"], ["record_too_large"])


@pytest.mark.parametrize("part", ["key", "value", "header"])
def test_a_dead_letter_too_large_for_its_topic_is_cut_and_says_so(part):
    rig = Rig()
    rig.cluster.create(TOPICS.dead_letters, limit=3000)
    parts = {"key": b"k", "value": b"{oops", "header": b"h"}
    parts[part] *= 10_000
    rig.send((parts["key"], parts["value"], [("extra", parts["header"])]), event("a"))
    rig.run()

    (letter,) = rig.letters
    assert letter.value and parts["value"].startswith(letter.value)
    assert letter.header(headers.TRUNCATED_FROM) == str(len(parts["value"]))
    assert (letter.header(headers.SOURCE_OFFSET), rig.reasons, keys(rig.output)) == ("0", ["invalid_event"], ["a"])


def test_an_unmounted_content_root_pauses_the_worker_and_refuses_nothing(tmp_path):
    rig = Rig(content_root=tmp_path)
    rig.send(event("a"), event("b", None, content_path="b.txt"), event("c", None, content_path="absent.txt"))
    rig.run(100)
    assert (keys(rig.output), rig.letters, rig.metric("paused")) == (["a"], [], 1)
    assert "is its volume mounted?" in rig.health.unready()
    assert rig.health.stalled() is None

    (tmp_path / "b.txt").write_text(FUNDED)
    rig.run()
    assert (keys(rig.output), rig.reasons) == (["a", "b"], ["bad_content_path"])
    assert (rig.health.unready(), rig.metric("paused")) == (None, 0)


@pytest.mark.parametrize(("code", "waits"), [("EPERM", False), ("EINVAL", False), ("EILSEQ", False), ("EIO", True)])
def test_one_unreadable_file_does_not_block_its_partition(tmp_path, monkeypatch, code, waits):
    def fail(*_):
        raise OSError(getattr(errno, code), code)

    monkeypatch.setattr(content_root, "_read_file", fail)
    rig = Rig(content_root=tmp_path)
    rig.send(event("bad", None, content_path="bad.txt"), event("a"))
    rig.run(200)  # the root is empty, so this wait is not held against the file
    (tmp_path / "bad.txt").touch()
    rig.run(30)
    assert (rig.metric("paused"), len(rig.letters)) == (waits, not waits)
    rig.run(100)
    assert (keys(rig.output), rig.reasons, rig.health.unready()) == (["a"], ["bad_content_path"], None)
    assert rig.letters[0].header(headers.ARTICLE_ID) == "bad"


def test_an_unexpected_exception_costs_only_its_event(monkeypatch):
    rig = Rig()
    before_processing(monkeypatch, lambda event: event.article_id == "odd" and 1 / 0)
    rig.send(event("odd"), event("a"))
    rig.run()
    assert (keys(rig.output), rig.reasons) == (["a"], ["internal_error"])
    assert rig.letters[0].header(headers.DETAIL).startswith("ZeroDivisionError: division by zero")


def test_a_worker_that_fails_on_everything_stops_before_it_drains_the_topic(monkeypatch):
    rig = Rig()
    rig.send(event("a"), event("b"))
    with monkeypatch.context() as broken, pytest.raises(WorkerBroken, match="known-good article fails"):
        before_processing(broken, lambda _: 1 / 0)
        rig.worker.run()
    assert rig.letters == []

    successor = Rig(rig.cluster)
    successor.run()
    assert keys(successor.output) == ["a", "b"]
