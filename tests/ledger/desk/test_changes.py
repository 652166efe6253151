from grantline.ledger.desk.changes import changes_by_verdict
from tests.answers.examples import WELLCOME, grant, label, record


def test_each_verdict_is_held_against_the_answer_before_it(site):
    published = record(grant("A-1"), grant("A-2"))
    site.publish(published)
    first = site.judge(published, label("A-1", WELLCOME), label("B-7"))
    second = site.judge(published, label("A-1", WELLCOME, recipients=["Example"]), label("B-7"), by="ivo")
    assert changes_by_verdict(site.ledger, site.people["acme"], "a1") == {
        first.feedback_id: [
            "Removed A-2",
            "Funder of A-1: National Science Foundation (US) → Wellcome Trust (GB)",
            "Added B-7, from National Science Foundation (US)",
        ],
        second.feedback_id: ["Recipients of A-1: none → Example"],
    }
