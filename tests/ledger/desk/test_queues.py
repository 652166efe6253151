from concurrent.futures import ThreadPoolExecutor

import pytest

from grantline.ledger.accounts import Role, add_account
from grantline.ledger.desk import queues
from grantline.ledger.desk.queues import LEASE, Filters
from grantline.ledger.errors import Forbidden
from grantline.ledger.store.columns import now
from tests.answers.examples import NIGMS, NIH, grant, label, record


def doubtful(article_id, **fields):
    return record(grant(status="review"), article_id=article_id, **fields)


def dealt(site, who="ida", queue="funding", skipped=(), **filters):
    found = queues.deal(site.ledger, site.people[who], queue, Filters(**filters), skipped)
    return found and found.answer["article_id"]


def test_the_queue_has_the_doubtful_and_the_audit_sample_oldest_first(site):
    first, audited = doubtful("a1"), record(grant(), article_id="a3", audit=True)
    site.publish(first, record(grant(), article_id="a2"), audited)
    assert (dealt(site), dealt(site), dealt(site, skipped=["a1"])) == ("a1", "a1", "a3")
    site.judge(first, label())
    assert dealt(site) == "a3"
    site.judge(audited, label())
    assert dealt(site) is None
    with pytest.raises(Forbidden):
        dealt(site, "acme")


def test_filters(site):
    two_doubts = (grant("A-1", NIGMS, "review"), grant("A-2", None, "review", reason="no_funder"))
    site.publish(doubtful("a1"), doubtful("a2", publisher="rival"), record(*two_doubts, article_id="a3"))
    assert [dealt(site, publisher="rival"), dealt(site, funder=NIH), dealt(site, reason="no_funder")] == [
        "a2",
        "a3",
        "a3",
    ]
    assert dealt(site, publisher="rival", funder=NIH) is None
    assert [queues.count_waiting(site.ledger, "funding", each) for each in (Filters(), Filters("acme"))] == [3, 2]
    choices = queues.choices(site.ledger, site.people["ida"], "funding")
    assert choices == (["acme", "rival"], {"uncertain_funder": 3, "no_funder": 1})


def test_people_who_ask_at_once_get_different_articles(site):
    site.publish(*(doubtful(f"a{count}") for count in range(6)))
    names = [f"indexer {count}" for count in range(8)]
    site.people |= {name: add_account(site.database, name, Role.INDEXER) for name in names}
    with ThreadPoolExecutor(len(names)) as pool:
        given = list(pool.map(lambda name: dealt(site, name), names))
    assert sorted(filter(None, given)) == [f"a{count}" for count in range(6)]


def test_a_lease_runs_out_unless_it_is_renewed(site, clock):
    site.publish(doubtful("a1"))
    start = now()
    assert (dealt(site), dealt(site, "ivo")) == ("a1", None)
    clock(start + LEASE * 0.9)
    assert queues.take(site.ledger, site.people["ida"], "funding", "a1").held_by is None
    clock(start + LEASE * 1.8)
    assert dealt(site, "ivo") is None
    clock(start + LEASE * 2)
    assert dealt(site, "ivo") == "a1"
    assert queues.take(site.ledger, site.people["ida"], "funding", "a1").held_by == "ivo"


def test_triage_goes_by_score_and_has_leases_of_its_own(site):
    for article_id, score in (("low", 0.2), ("high", 3.0), ("rejected", -1.0)):
        site.publish(doubtful(article_id, triage={"Tumor": {"selected": score > 0, "score": score, "concepts": []}}))
    assert dealt(site, "root") == "low"
    assert [dealt(site, who, "triage") for who in ("ida", "ivo", "root")] == ["high", "low", None]


def test_triages_audit_sample_comes_first_and_not_by_score(site):
    for article_id, score, audit in (("selected", 9.0, False), ("older", -7.0, True), ("newer", 2.0, True)):
        triage = {"Tumor": {"selected": score > 0, "score": score, "concepts": []}}
        site.publish(record(article_id=article_id, triage=triage, audit=audit))
    assert [dealt(site, who, "triage") for who in ("ida", "ivo", "root")] == ["older", "newer", "selected"]
