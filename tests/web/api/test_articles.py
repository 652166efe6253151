from lxml import etree

from tests.answers.examples import grant, record

DEPOSITOR = {"depositor_name": "Example Press", "depositor_email": "doi@example.org"}


def test_a_bulk_export_names_the_articles_that_it_leaves_out(site, api):
    site.publish(
        record(grant(), article_id="10.5555/whole"),
        record(grant(status="review"), article_id="10.5555/a--><b"),
        record(grant(), article_id="=no-doi"),
        record(article_id="10.5555/unfunded"),
    )
    deposit = api.call("acme", "GET", "/api/articles", params={"to": "crossref-deposit", **DEPOSITOR})
    root = etree.fromstring(deposit.content)
    assert [each.text for each in root.iter("{*}doi")] == ["10.5555/whole"]
    assert [each.text.strip() for each in root.iter(etree.Comment)] == [
        "10.5555/a%2D%2D%3E%3Cb: left out for having funding in review",
        "%3Dno-doi: left out for having no DOI as its id",
    ]
    listed = api.call("acme", "GET", "/api/articles", params={"to": "datacite-update", "left_out": True})
    assert listed.text.splitlines()[1:] == ["10.5555/a--><b,funding in review", "'=no-doi,no DOI as its id"]
