import itertools

import orjson
import pytest

from grantline.ledger import articles
from grantline.ledger.errors import NotFound
from grantline.ledger.settling import facts
from grantline.stream.kafka.messages import Outgoing
from tests.answers.examples import WELLCOME, grant, label, record
from tests.ledger.site import TOPICS, numbers


def test_an_answer_follows_the_outcome_that_stands_and_its_version_only_rises(site):
    def seen():
        answer = site.answer()
        return answer["version"], answer["state"], numbers(answer)

    site.refuse()
    assert seen() == (1, "refused", [])
    assert "OCR" in site.answer()["refusal"]["cure"]
    tenth = record(grant("AB-10"), revision="v10")
    site.publish(tenth)
    assert seen() == (2, "accepted", ["AB-10"]) and site.answer()["record"] == tenth
    site.publish(record(grant("AB-9"), revision="v9"), tenth, record(coverage="metadata", content_sha256=None))
    site.refuse()
    site.withdraw(revision="v2")
    assert seen() == (2, "accepted", ["AB-10"])
    site.withdraw()
    assert seen() == (3, "withdrawn", []) and site.answer(who="acme")["record"] is None
    site.publish(record(grant("AB-11", status="review"), revision="v11"))
    assert seen() == (4, "review", ["AB-11"])
    kinds = [(each["kind"], each["stands"]) for each in articles.history(site.ledger, site.people["acme"], "a1")]
    assert len(kinds) == 9 and [kind for kind, stands in kinds if stands] == ["record"]


def test_the_order_in_which_the_topics_are_read_makes_no_difference(site):
    answers = []
    for number, order in enumerate(itertools.permutations(range(3))):
        name = f"a{number}"
        published = record(grant("AB-1"), grant("AB-2"), article_id=name)
        steps = [(site.publish, published), (site.send_feedback, published, label("AB-2")), (site.refuse, name)]
        for step, *arguments in map(steps.__getitem__, order):
            step(*arguments)
        answers.append((site.answer(name)["state"], numbers(site.answer(name))))
    assert answers == [("checked", ["AB-2"])] * 6


def test_a_verdict_alone_makes_no_article(site):
    site.send_feedback(record(grant()), label())
    assert site.found() == []
    with pytest.raises(NotFound):
        site.answer()


def test_each_change_reaches_the_topic_once_and_a_withdrawal_is_null(site):
    published = record(grant())
    site.publish(published)
    site.publish(published)
    checked = site.judge(published, label(fundref=WELLCOME)).answer
    site.withdraw()
    for _ in range(2):
        site.relay()
    sent = site.kafka.topics[TOPICS.funding]
    assert [(each.key, each.header("grantline-version")) for each in sent] == [(b"a1", str(n)) for n in (1, 2, 3)]
    assert (orjson.loads(sent[1].value), sent[2].value) == (checked, None)
    assert len(site.kafka.topics[TOPICS.feedback]) == 1 and site.rows("outbox") == []


def test_a_message_too_large_for_its_topic_waits_and_holds_up_no_other(site):
    site.publish(record(warnings=["x" * 9000]), record(article_id="a2"))
    site.kafka.limit = 5000
    site.relay()
    site.kafka.limit = 50_000
    site.relay()
    assert [each.key for each in site.kafka.topics[TOPICS.funding]] == [b"a2", b"a1"]


def test_what_no_worker_wrote_is_skipped(site):
    deep = orjson.dumps(record())[:-1] + b',"more":' + b"[" * 500 + b"]" * 500 + b"}"
    wrong = [b"junk", b"[]", deep, *(orjson.dumps(record() | each) for each in ({"grants": [1]}, {"publisher": 7}))]
    for topic, value in itertools.product((TOPICS.output, TOPICS.feedback, TOPICS.funding), wrong):
        site.kafka.append(Outgoing(topic, b"a1", value))
    huge = [(f"grantline-{name}", b"9" * 30) for name in ("source-partition", "source-offset", "event-time-ms")]
    site.kafka.append(Outgoing(TOPICS.output, b"a1", None, huge))
    site.kafka.append(Outgoing(TOPICS.dead_letters, None, b"junk"))
    assert site.publish(record(article_id="a2")) == {"skipped": 17, "record": 1}
    assert site.found() == ["a2"]


def test_our_own_fault_on_one_article_stops_no_other(site, monkeypatch):
    real = facts.apply_verdicts
    monkeypatch.setattr(facts, "apply_verdicts", lambda found, given: 1 / 0 if found["grants"] else real(found, given))
    site.publish(record(grant()), record(article_id="a2"))
    assert (site.answer()["refusal"]["reason"], site.answer("a2")["state"]) == ("internal_error", "accepted")


def test_the_queue_has_doubts_revisions_and_the_audit_sample(site):
    def reasons():
        return sorted(task.reason for task in site.rows("tasks"))

    audited = record(grant("AB-1"), grant("AB-2"), grant("AB-3", status="review"), audit=True)
    site.publish(audited)
    assert reasons() == ["audit", "uncertain_funder"]
    site.judge(audited, label("AB-1"), label("AB-3"))
    assert reasons() == []
    assert [(row.audited, row.audited_right, row.needed_nobody) for row in site.rows("articles")] == [(2, 1, False)]
    site.publish(record(grant("AB-4"), content="second"))
    assert reasons() == ["revised_since_verdict"]
    assert [each["number"] for each in site.answer()["verdict"]["grants"]] == ["AB-1", "AB-3"]
    site.withdraw()
    assert reasons() == []


def test_triage_has_its_own_queue_and_verdicts(site):
    decisions = {
        "Tumor": {"selected": True, "score": 2.0, "concepts": []},
        "GO": {"selected": False, "score": -1.0, "concepts": []},
    }
    triaged = record(coverage="metadata", content_sha256=None, triage=decisions)
    site.publish(triaged)
    assert [(task.queue, task.reason, task.rank) for task in site.rows("tasks")] == [("triage", "Tumor", -2.0)]
    answer = site.judge(triaged, categories=["GO"]).answer
    assert {name: each["selected"] for name, each in answer["triage"].items()} == {"Tumor": False, "GO": True}
    assert (answer["state"], site.rows("tasks")) == ("waiting", [])
    site.publish(record(grant(status="review")))
    assert (site.answer()["state"], site.answer()["triage"]) == ("review", answer["triage"])


def test_an_event_without_a_publisher_leaves_the_article_where_it_was(site):
    site.publish(record(), record(content="second", publisher=...))
    site.refuse(publisher="rival")
    assert (site.found("acme"), site.found("rival")) == (["a1"], [])
