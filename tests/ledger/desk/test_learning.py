from grantline.ledger.desk.learning import Backlog, Correction, backlog
from grantline.ledger.verdicts import undo_verdict
from tests.answers.examples import WELLCOME, grant, label, record

NSF_NAME, WELLCOME_NAME = grant()["funder"]["name"], grant(fundref=WELLCOME)["funder"]["name"]


def test_it_counts_the_verdicts_on_the_newest_model_and_ranks_what_they_correct(site):
    admin = site.people["root"]
    assert backlog(site.ledger, admin) == Backlog(None, 0, 0, 0, [])
    old = record(grant(), article_id="old", model="0000bbbb")
    first, second, undone = (record(grant(), article_id=each) for each in ("a1", "a2", "a3"))
    mixed = record(grant("A-1", status="review"), grant("A-2"), article_id="a4", audit=True)
    for each in (old, first, second, undone, mixed):
        site.publish(each)
    for each in (old, first, second):
        site.judge(each, label(fundref=WELLCOME))
    undo_verdict(site.ledger, admin, "a3", site.judge(undone).feedback_id)
    site.judge(mixed, label("A-1"), label("A-3", WELLCOME))

    assert backlog(site.ledger, admin) == Backlog(
        model="0000aaaa",
        waiting=3,
        waiting_audits=1,
        earlier=1,
        commonest=[
            (Correction("funder", NSF_NAME, WELLCOME_NAME), ["a2", "a1"]),
            (Correction("missed", None, WELLCOME_NAME), ["a4"]),
            (Correction("false", NSF_NAME, None), ["a4"]),
            (Correction("confirmed", NSF_NAME, NSF_NAME), ["a4"]),
        ],
    )
