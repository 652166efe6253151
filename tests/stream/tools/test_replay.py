"""Which letters a replay chooses, on the fake cluster. test_dead_letters.py sends them on a real one."""

import pytest

from grantline.standing import standing
from grantline.stream.kafka import headers
from grantline.stream.tools import replay
from grantline.stream.tools.dead_letters import Selection
from grantline.stream.tools.publications import publication_of
from tests.stream.articles import FUNDED, event
from tests.stream.fake_kafka import FakeProducer
from tests.stream.rig import TOPICS, Rig


@pytest.fixture
def rig(monkeypatch, tmp_path):
    (tmp_path / "mounted").touch()
    rig = Rig(content_root=tmp_path)

    def read_topics(_, topics, starts=None, stop=None):
        messages = [message for topic in topics for message in rig.cluster.read(topic)]
        return [m for m in messages if starts is None or m.offset >= starts.get(m.partition, float("inf"))]

    monkeypatch.setattr(replay, "KafkaCluster", lambda _: rig.cluster)
    monkeypatch.setattr(replay, "read_topics", read_topics)
    yield rig
    rig.worker.close()


def fates(rig):
    """In the order of the letters."""
    found = replay.replay(None, TOPICS, Selection(), dry_run=True)
    return [fate for _, fate in sorted(found, key=lambda each: each[0].position)]


def by_path(article_id, **fields):
    return event(article_id, None, content_path="article.txt", **fields)


def work(rig, *events):
    rig.send(*events)
    rig.run()


def rewind(rig):
    rig.worker.close()
    rig.cluster.offsets.clear()


def make_input_anew(rig):
    rewind(rig)
    rig.cluster.logs[TOPICS.input].clear()


def expire_input(rig):
    rig.cluster.delete_before(TOPICS.input, len(rig.cluster.logs[TOPICS.input]))


@pytest.mark.parametrize("padding", [0, 20_000], ids=["whole", "truncated"])
def test_an_event_that_was_refused_twice_goes_once(rig, padding):
    rig.cluster.create(TOPICS.dead_letters, limit=5000)
    work(rig, by_path("a", padding="x" * padding))
    rewind(rig)
    work(rig)
    assert fates(rig) == ["reprocessed", "replayed"]


def test_a_nameless_event_that_was_replayed_does_not_go_again_for_its_second_letter(rig):
    work(rig, (None, b"{"))
    rewind(rig)
    work(rig)
    rig.send((None, b"{", [("grantline-replay-of", rig.letters[0].position.encode())]))
    assert fates(rig) == ["already_replayed"] * 2


def test_a_letter_in_a_topic_made_anew_is_not_taken_for_the_one_that_was_replayed_from_its_place(rig, tmp_path):
    work(rig, by_path("a"))
    [letter] = rig.letters
    (tmp_path / "article.txt").write_text(FUNDED)
    work(rig, (letter.key, letter.value, headers.replay_marks(letter, letter.position, headers.stamp_of(letter, None))))
    assert fates(rig) == ["already_replayed"]
    rig.cluster.logs[TOPICS.dead_letters].clear()
    work(rig, event("b", None, content_path="missing.txt"))
    assert ([each.position for each in rig.letters], fates(rig)) == ([letter.position], ["replayed"])


def test_only_the_newest_result_of_an_event_counts(rig, tmp_path):
    work(rig, by_path("a"))
    (tmp_path / "article.txt").write_text(FUNDED)
    rewind(rig)
    work(rig)
    assert fates(rig) == ["reprocessed"]

    (tmp_path / "article.txt").unlink()
    rewind(rig)
    work(rig)
    assert fates(rig) == ["reprocessed", "replayed"]


@pytest.mark.parametrize("later", [event("a"), event("a", None, deleted=True)], ids=["revision", "withdrawal"])
def test_an_event_in_an_input_made_anew_overtakes_from_a_lower_offset(rig, later):
    work(rig, event("x"), event("y"), by_path("a"))
    make_input_anew(rig)
    rig.send(later)
    assert fates(rig) == ["overtaken"]
    work(rig)
    expire_input(rig)
    assert fates(rig) == ["overtaken"]


def test_a_record_from_the_former_input_does_not_overtake_from_a_higher_offset(rig):
    work(rig, event("x"), event("a"))
    make_input_anew(rig)
    work(rig, by_path("a"))
    assert fates(rig) == ["replayed"]


def test_a_stranger_at_a_truncated_letters_offset_is_not_sent_for_it(rig):
    rig.cluster.create(TOPICS.dead_letters, limit=5000)
    work(rig, by_path("a", padding="x" * 20_000))
    make_input_anew(rig)
    work(rig, event("stranger"))
    assert fates(rig) == ["expired"]


def test_a_publishers_clock_that_runs_backward_changes_no_order(rig):
    rig.send(by_path("a"), event("a"))
    log = rig.cluster.logs[TOPICS.input]
    log[1] = log[1]._replace(timestamp_ms=log[0].timestamp_ms - 1000)
    work(rig)
    assert fates(rig) == ["overtaken"]
    expire_input(rig)
    assert fates(rig) == ["overtaken"]


@pytest.mark.parametrize(
    "later", [by_path("a"), event("a", None, deleted=True, mesh="Mice"), event("a", None, title="T")]
)
def test_neither_a_refused_event_nor_metadata_overtakes_content(rig, later):
    work(rig, by_path("a"), later)
    assert set(fates(rig)) == {"replayed"}


@pytest.mark.parametrize("other", [{}, {"content": None, "deleted": True}], ids=["record", "withdrawal"])
def test_revisions_decide_before_the_order_of_events(rig, other):
    work(rig, event("a", revision=10, **other), by_path("a", revision=9))
    work(rig, by_path("b", revision=10), event("b", revision=9, **other))
    assert fates(rig) == ["overtaken", "replayed"]
    expire_input(rig)
    assert fates(rig) == ["overtaken", "replayed"]


def test_a_withdrawal_that_lands_just_before_a_replayed_event_still_stands(rig, tmp_path):
    work(rig, by_path("a"))
    [letter] = rig.letters
    (tmp_path / "article.txt").write_text(FUNDED)
    marks = headers.replay_marks(letter, letter.position, headers.stamp_of(letter, None))
    work(rig, event("a", None, deleted=True), (letter.key, letter.value, marks))
    withdrawal, record = map(publication_of, rig.output)
    assert record.record
    assert standing([withdrawal, record], lambda each: each.stamp) is withdrawal


@pytest.mark.parametrize("padding", [0, 20_000], ids=["whole", "truncated"])
def test_a_replay_does_not_let_a_publisher_replace_anothers_article(rig, tmp_path, monkeypatch, padding):
    rig.cluster.create(TOPICS.dead_letters, limit=5000)
    key, value = by_path("a", publisher="rival", revision=9, padding="x" * padding)[:2]
    work(rig, event("a", publisher="acme", revision=1), (key, value, [(headers.CONFINED, b"true")]))
    (tmp_path / "article.txt").write_text(FUNDED)
    sent = []
    with monkeypatch.context() as patch:  # the fake commits only for a group's member
        patch.setattr(FakeProducer, "commit", lambda _self, messages, *_: sent.extend(messages))
        assert [fate for _, fate in replay.replay(None, TOPICS, Selection())] == ["replayed"]
    work(rig, *((each.key, each.value, each.headers) for each in sent))
    published = [publication_of(message) for message in rig.cluster.read(TOPICS.output)]
    assert len(published) == 2 and standing(published, lambda each: each.stamp).stamp.publisher == "acme"
