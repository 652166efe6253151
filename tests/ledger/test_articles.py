from grantline.ledger import articles
from tests.answers.examples import NIGMS, NIH, NSF, WELLCOME, funder, grant, label, record


def test_a_grant_is_found_by_any_spelling(site):
    numbers = {
        "full": "R01 GM918273",
        "bare": "GM-918273",
        "k99": "K99GM918273",
        "other": "EP/X01–2/1",
        "near": "R01 GM918274",
    }
    site.publish(*(record(grant(number), article_id=name) for name, number in numbers.items()))
    for spelling in ("5R01GM918273-02", "r01-gm918273", "NIH RO1 GM 918273"):
        assert site.found(grant=spelling) == ["full", "bare"]
    assert site.found(grant="GM918273") == site.found(grant="918273") == ["full", "bare", "k99"]
    assert site.found(grant="ep x012 1") == ["other"]
    assert site.found(grant="%") == site.found(grant="EPSRC") == []


def test_a_grant_is_found_by_its_serial_and_after_a_label_but_not_under_another_prefix(site):
    site.publish(record(grant("DMS-1234567")), record(grant("210987/Z/18/Z", WELLCOME), article_id="a2"))
    for spelling in ("1234567", "NSF grant no. DMS-1234567", "dms 1234567"):
        assert site.found(grant=spelling) == ["a1"]
    assert (site.found(grant="210987"), site.found(grant="PHY-1234567")) == (["a2"], [])


def test_a_funder_is_found_by_either_id_with_its_children(site):
    of_the_release = {name: value for name, value in funder(NIGMS).items() if name != "parents"}
    site.publish(
        record(grant(fundref=NIH), article_id="parent"),
        record(grant(fundref=NIGMS), article_id="child"),
        record(grant(funder=of_the_release), article_id="old", statements=...),
        record(grant(co_funders=[funder(NIGMS)]), article_id="joint"),
        record(funders=[funder(NIGMS)], article_id="credit"),
        record(grant(), article_id="other"),
    )
    children = ["child", "old", "joint", "credit"]
    ror = funder(NIH)["ror"]
    for spelling in (
        NIH,
        f"https://doi.org/{NIH}",
        "100000002",
        ror,
        ror.rpartition("/")[2],
        funder(NIH)["name"].upper(),
    ):
        assert site.found(funder=spelling) == ["parent", *children]
    assert site.found(funder=NIGMS) == children


def test_search_follows_verdicts_and_withdrawals(site):
    published = record(grant("AB-1"))
    site.publish(published, record(grant("AB-2", status="review"), article_id="a2", publisher="rival"))
    site.judge(published, label("AB-2", WELLCOME))
    assert site.found(grant="AB-1") == []
    assert site.found(grant="AB-2") == ["a1", "a2"]
    assert site.found(grant="AB-2", funder=NSF) == site.found(grant="AB-2", state="review") == ["a2"]
    assert site.found(grant="AB-2", publisher="acme") == site.found("acme", grant="AB-2") == ["a1"]
    assert site.found("acme", publisher="rival") == site.found("acme", publisher="rival", funder=NSF) == []
    site.withdraw()
    assert (site.found(funder=WELLCOME), site.found(state="withdrawn")) == ([], ["a1"])


def test_pages_neither_skip_nor_repeat_while_articles_change(site):
    names = [f"a{number}" for number in range(7)]
    site.publish(*(record(grant(), article_id=name) for name in names))
    for wanted in (articles.Search(), articles.Search(funder=NSF)):
        seen, after = [], 0
        while after is not None:
            answers, after = articles.search(site.ledger, site.people["ida"], wanted, after, 3)
            seen += [answer["article_id"] for answer in answers]
            site.publish(record(grant(), article_id="a0", content=str(after)))
        assert seen == names


def test_a_publisher_is_not_shown_the_history_of_an_earlier_owner(site):
    old = record(grant("SECRET-1"), publisher="rival")
    site.publish(old)
    site.judge(old, label("SECRET-2"))
    site.publish(record(content="second"))
    assert [each["by"] for each in articles.history(site.ledger, site.people["acme"], "a1")] == ["acme"]
    assert "SECRET" not in repr(site.answer(who="acme"))
