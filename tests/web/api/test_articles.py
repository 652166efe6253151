import pytest
from lxml import etree

from tests.answers.examples import grant, record
from tests.web.client import article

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


@pytest.mark.parametrize(
    ("method", "address", "meant"),
    [
        ("GET", "articles?sate=review", "state"),
        ("GET", "articles/a1?to=jats&jats-version=1.3", "jats_version"),
        ("POST", "submissions?article_id=a1", "id"),
        ("POST", "submissions?rev=2", "revision"),
    ],
)
def test_a_misspelt_parameter_is_refused_and_not_passed_over(api, method, address, meant):
    refused = api.call("acme", method, f"/api/{address}")
    assert (refused.status_code, refused.json()["detail"].endswith(f"did you mean {meant!r}?")) == (422, True)
    assert api.call(None, method, f"/api/{address}").status_code == 401


def test_formats_are_named_as_on_the_command_line(site, api):
    site.publish(record(grant()))
    assert api.read("a1", to="json", _="1").json() == api.read("a1").json()
    assert api.read("a1", to="CSV").headers["Content-Type"].startswith("text/csv")


def test_an_article_is_found_and_withdrawn_by_its_doi_as_printed(site, api):
    assert api.submit(article(doi="10.5555/eLife.1")).json()["article_ids"] == ["10.5555/elife.1"]
    site.work()
    assert api.read("10.5555/eLife.1", "rival").status_code == 404
    api.call("acme", "DELETE", "/api/articles/10.5555/eLife.1")
    site.work()
    assert site.found(state="withdrawn") == ["10.5555/elife.1"] == site.found()
