"""The wiring of the quality signals. Their arithmetic is tested in tests/feedback."""

import orjson

from grantline.stream.monitoring.feedback import FeedbackCounter
from tests.stream.articles import FUNDED, event, records
from tests.stream.fake_kafka import FakeConsumer
from tests.stream.rig import TOPICS, Rig, before_processing


def published():
    rig = Rig()
    rig.send(event("a"))
    rig.run()
    return rig, records(rig.output)[0]


def judge(rig, record, feedback_id, numbers, **fields):
    grants = [{"number": number} for number in numbers]
    value = orjson.dumps({"feedback_id": feedback_id, "record": record, "grants": grants, **fields})
    rig.cluster.append(TOPICS.feedback, b"a", value)


def verdicts(rig, record, verdict, counter="verdicts"):
    labels = {"model": record["model"], "audit": str(record["audit"]).lower(), "status": record["grants"][0]["status"]}
    return rig.metric(f"feedback_{counter}_total", **labels, field="number", verdict=verdict)


def test_feedback_counts_only_once_it_has_committed():
    rig, record = published()
    judge(rig, record, "f1", ["R01GM123456"])
    rig.cluster.commit_faults = ["lost"]
    rig.run(1)
    assert verdicts(rig, record, "true_positive") == 0
    rig.run()
    assert verdicts(rig, record, "true_positive") == 1


def test_a_successor_knows_repeats_and_corrections_of_what_its_predecessor_counted():
    rig, record = published()
    judge(rig, record, "f1", ["R01GM123456"])
    rig.cluster.append(TOPICS.feedback, b"a", b"nonsense")
    rig.run()
    assert rig.metric("feedback_messages_total", result="invalid") == 1

    successor = Rig(rig.cluster)
    judge(rig, record, "f1", ["R01GM123456"])
    judge(rig, record, "f2", [], supersedes="f1")
    successor.run()

    results = {result: successor.metric("feedback_messages_total", result=result) for result in ("counted", "invalid")}
    assert results == {"counted": 0, "invalid": 0}
    assert successor.metric("feedback_messages_total", result="repeated") == 1
    assert verdicts(successor, record, "true_positive") == 0
    assert verdicts(successor, record, "true_positive", "retractions") == 1
    assert verdicts(successor, record, "false_positive") == 1
    assert successor.letters == []


def test_old_feedback_does_not_use_up_a_successors_model_labels():
    rig, record = published()
    for number in range(20):
        judge(rig, record | {"model": f"{number:08x}", "record_id": str(number)}, str(number), [])
    rig.run()

    successor, last_week = Rig(rig.cluster), record | {"model": f"{19:08x}"}
    judge(rig, last_week, "new", [])
    successor.run()
    assert verdicts(successor, last_week, "false_positive") == 1


def test_agreement_with_tags_is_counted():
    tags = "<award-group><funding-source>NIH</funding-source><award-id>R01GM123456</award-id></award-group>"
    front = f"<front><article-meta><funding-group>{tags}</funding-group></article-meta></front>"
    rig = Rig()
    rig.send(event("tagged", f"<article>{front}<back><ack><p>{FUNDED}</p></ack></back></article>"), event("untagged"))
    rig.run()
    model = records(rig.output)[0]["model"]
    assert [rig.metric("tag_agreement_total", model=model, found_in=place) for place in ("both", "text")] == [1, 0]


def reread_by_a_successor(rig, record, count):
    for number in range(count):
        judge(rig, record, f"old-{number}", [])
    rig.run()
    rig.worker.close()
    return Rig(rig.cluster)


def test_articles_do_not_wait_while_old_feedback_is_read_again(monkeypatch):
    rig, record = published()
    successor = reread_by_a_successor(rig, record, 500)
    read = []
    monkeypatch.setattr(FeedbackCounter, "enter", lambda _, message: read.append(message) or rig.clock.sleep(0.002))
    before_processing(monkeypatch, lambda _: rig.clock.sleep(0.01))
    monkeypatch.setattr(FakeConsumer, "_behind", lambda self, real=FakeConsumer._behind: real(self)[::-1])
    rig.send(*map(event, map(str, range(100))))
    while len(rig.output) < 101:
        successor.run(1)
    assert 0 < len(read) < 200
    successor.run(50)
    assert len(read) == 500


def test_no_more_is_read_again_than_can_be_remembered(monkeypatch):
    rig, record = published()
    successor = reread_by_a_successor(rig, record, 30)
    monkeypatch.setattr("grantline.stream.monitoring.feedback.REMEMBERED_IDS", 10)
    judge(rig, record, "beyond reach", [], supersedes="old-19")
    judge(rig, record, "within reach", [], supersedes="old-20")
    successor.run()
    assert successor.metric("feedback_messages_total", result="unmatched") == 1
