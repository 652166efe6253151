"""Every route against every role."""

import re

from grantline.ledger import accounts
from tests.answers.examples import label
from tests.web.client import article

WHO = (None, "not-a-token", "revoked", "disabled", "acme", "rival", "ida", "root")
# For acme, whose article it is, a rival publisher, an indexer and an admin.
EXPECTED = {
    ("GET", "/api/articles"): (200, 200, 200, 200),
    ("GET", "/api/articles/{id}"): (200, 404, 200, 200),
    ("GET", "/api/history/{id}"): (200, 404, 200, 200),
    ("GET", "/api/submissions/{id}"): (200, 404, 200, 200),
    ("POST", "/api/tag"): (200, 200, 200, 200),
    ("POST", "/api/check"): (200, 200, 200, 200),
    ("POST", "/api/verdicts"): (403, 403, 201, 201),
    ("DELETE", "/api/verdicts/{feedback_id}"): (403, 403, 403, 200),
    ("POST", "/api/submissions"): (202, 404, 403, 202),
    ("DELETE", "/api/articles/{id}"): (202, 404, 403, 202),
}


def test_every_route_answers_every_role_as_it_should(site, api):
    assert {(method.upper(), path) for path, methods in api.document["paths"].items() for method in methods} == {
        *EXPECTED
    }
    for name in ("revoked", "disabled"):
        accounts.add_account(site.database, name, accounts.Role.ADMIN)
        api.tokens[name] = accounts.issue_token(site.database, name)
        assert api.call(name, "GET", "/api/articles").status_code == 200
    accounts.revoke_token(site.database, accounts.list_tokens(site.database)[-2].id)
    accounts.disable_account(site.database, "disabled")
    submission = api.submit(article(), id="a1").json()["submission_id"]
    site.work()
    record = site.answer()["record"]
    feedback_id = site.judge(record, label(), by="ivo").feedback_id
    subjects = {"submissions": submission, "verdicts": feedback_id}
    bodies = {"/api/verdicts": {"json": {"article_id": "a1", "record_id": record["record_id"], "grants": []}}}
    bodies["/api/tag"] = bodies["/api/check"] = {"content": article("R01 GM555555")}  # These echo the body.

    for (method, path), statuses in EXPECTED.items():
        url = re.sub(r"\{\w+\}", subjects.get(path.split("/")[2], "a1"), path) + "?id=a1&article_id=a1"
        body = bodies.get(path, {"content": article()}) if method == "POST" else {}
        replies = {who: api.call(who, method, url, **body) for who in WHO}
        assert [each.status_code for each in replies.values()] == [401] * 4 + [*statuses], (method, path)
        assert "GM918273" not in replies["rival"].text


def test_a_search_or_an_export_has_nothing_of_another_publisher(site, api):
    api.submit(article(), id="secret-1")
    site.work()
    for query in ("", "publisher=acme", "grant=GM918273", "funder=100000002", "to=csv", "to=medline&publisher=acme"):
        assert "secret-1" in api.call("acme", "GET", f"/api/articles?{query}").text
        assert "secret-1" not in api.call("rival", "GET", f"/api/articles?{query}").text


def test_probes_and_metrics_need_no_token_and_name_no_article(site, api):
    api.submit(article(), id="secret-1")
    api.read("secret-1")
    unknown = api.get("/api/secret-2")
    assert (unknown.status_code, unknown.headers["content-type"]) == (404, "application/problem+json")
    assert [api.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    metrics = api.get("/metrics").text
    assert 'grantline_http_requests_total{route="/api/articles/{id}",status="200"} 1.0' in metrics
    assert "secret" not in metrics and "acme" not in metrics


def test_tokens_are_stored_hashed(site, api):
    assert api.tokens["root"].partition("_")[2] not in repr([site.rows("tokens"), site.rows("accounts")])
