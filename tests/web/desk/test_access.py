"""Who gets which page, and what keeps a session its owner's."""

import re

import pytest

from grantline.ledger.desk.logins import set_password
from grantline.web.desk import PAGES
from grantline.web.desk.session import COOKIE
from tests.answers.examples import NSF, grant, record
from tests.web.client import article
from tests.web.desk.visitor import PASSWORD, Visitor

# For acme, whose article it is, a rival publisher, an indexer and an admin.
EXPECTED = {
    "/": (303, 303, 303, 303),
    "/account": (200, 200, 200, 200),
    "/review": (403, 403, 200, 200),
    "/triage": (403, 403, 200, 200),
    "/overview": (403, 403, 200, 200),
    "/learning": (403, 403, 403, 200),
    "/people": (403, 403, 403, 200),
    "/uploads": (200, 200, 403, 200),
    "/uploads/{submission_id}": (200, 404, 200, 200),
    "/check": (200, 200, 200, 200),
    "/articles": (200, 200, 200, 200),
    "/article": (200, 404, 200, 200),
    "/funder": (200, 200, 200, 200),
    "/download": (200, 404, 200, 200),
}
QUERIES = {"/article": "?id=secret-1", "/funder": "?id=100000002", "/download": "?to=csv&article=secret-1"}


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/ledger.db"


@pytest.fixture
def visitor(site, api, quick_hashes):
    for name in site.people:
        set_password(site.database, name, PASSWORD)
    return Visitor(api)


def test_every_page_answers_every_role_as_it_should(site, api, visitor):
    routes = {route.path for page in PAGES for route in page.router.routes if "GET" in route.methods}
    assert routes == {*EXPECTED, "/login", "/desk/registry"}
    upload = api.submit(article(), id="secret-1", name="secret-1.xml").json()["submission_id"]
    site.work()
    addresses = {path: path.format(submission_id=upload) + QUERIES.get(path, "") for path in EXPECTED}
    for address in addresses.values():
        assert visitor.get(address).headers["Location"].startswith("/login")
    assert visitor.get("/desk/registry?q=nsf").status_code == visitor.call("/desk/queues/funding").status_code == 401
    for column, who in enumerate(("acme", "rival", "ida", "root")):
        visitor.sign_in(who)
        pages = {path: visitor.get(address) for path, address in addresses.items()}
        assert {path: page.status_code for path, page in pages.items()} == {
            path: statuses[column] for path, statuses in EXPECTED.items()
        }
        assert any("secret-1" in page.text for page in pages.values()) == (who != "rival")
        assert visitor.call("/desk/queues/funding", article_id="secret-1").status_code == EXPECTED["/review"][column]
        assert visitor.post("/people", action="token", name=who).status_code == EXPECTED["/people"][column]


def test_nothing_changes_without_the_pages_own_token(site, api, visitor):
    published = record(grant(status="review"))
    site.publish(published)
    before_login = visitor.token
    visitor.sign_in("root")
    verdict = {"article_id": "a1", "record_id": published["record_id"], "grants": []}
    for token in ("", "é", before_login):
        for path in ("/login", "/logout", "/account", "/people"):
            assert visitor.post(path, csrf_token=token, name="ida", password=PASSWORD).status_code == 403
        for path in ("/api/verdicts", "/api/submissions", "/desk/queues/funding"):
            assert api.post(path, json=verdict, headers={"X-CSRF-Token": token.encode()}).status_code == 401
    assert site.answer()["state"] == "review"
    assert visitor.call("/api/verdicts", **verdict).status_code == 201


def test_a_copy_of_the_cookie_is_worthless_after_a_logout(site, api, visitor):
    site.publish(record(grant(status="review")))
    visitor.sign_in("ida").deal()
    copy = {"Cookie": f"{COOKIE}={api.cookies[COOKIE]}"}
    assert api.get("/api/articles", headers=copy).status_code == 200
    visitor.post("/logout")
    assert api.get("/api/articles", headers=copy).status_code == 401
    assert visitor.sign_in("ivo").deal()["case"]["article_id"] == "a1"


@pytest.mark.parametrize(("origin", "is_secure"), [("https://desk.example", True), ("http://127.0.0.1", False)])
def test_the_cookie_is_secure_behind_a_proxy_that_hides_the_scheme(api, visitor, origin, is_secure):
    form = {"csrf_token": visitor.token, "name": "ida", "password": PASSWORD}
    reply = api.post("http://testserver/login", data=form, headers={"Origin": origin}, follow_redirects=False)
    assert (reply.status_code, "Secure" in reply.headers["Set-Cookie"]) == (303, is_secure)


def test_the_cookie_and_the_pages_are_locked_down(api, visitor):
    page = api.get("https://testserver/login")
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(page.headers["Set-Cookie"].split("; "))
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert page.headers["Cache-Control"] == "no-store"


def test_a_login_leads_on_only_to_a_page_of_ours(visitor):
    wanted = "/review?reason=audit&article=10.5555%2Fx"
    for onward in (wanted, "//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example", "/a\r\nX: y"):
        reply = visitor.post("/login", name="ida", password=PASSWORD, next=onward)
        assert reply.headers["Location"] == (wanted if onward == wanted else "/")


def test_the_sixth_guess_is_not_looked_at(visitor):
    replies = [visitor.post("/login", name="ida", password=each) for each in ["wrong"] * 5 + [PASSWORD]]
    assert [reply.status_code for reply in replies] == [403] * 5 + [429]
    assert "wait 15 minutes" in replies[-1].text


def test_a_new_password_takes_the_old_one(visitor):
    new = {"new": "another long password", "repeated": "another long password"}
    visitor.sign_in("ida")
    assert visitor.post("/account", current="wrong", **new).status_code == 403
    assert "differ" in visitor.post("/account", current=PASSWORD, **new | {"repeated": "x"}).text
    assert "It is changed" in visitor.get(visitor.post("/account", current=PASSWORD, **new).headers["Location"]).text
    assert visitor.post("/login", name="ida", password=PASSWORD).status_code == 403


def test_an_admin_is_told_what_is_wrong_and_cannot_shut_themselves_out(visitor):
    visitor.sign_in("root")
    for fields, words in (
        ({"action": "add", "name": "ida", "role": "admin"}, "already"),
        ({"action": "add", "name": "new", "role": "king"}, "incomplete"),
        ({"action": "disable", "name": "root"}, "shut you out"),
        ({"action": "revoke", "token": "999"}, "no live token"),
    ):
        reply = visitor.post("/people", **fields)
        assert reply.status_code == 400 and words in reply.text


def test_one_box_finds_an_article_a_grant_or_a_funder(site, visitor):
    site.publish(record(grant("R01 GM918273"), article_id="10.5555/fins"), record(article_id="10.5555/other"))
    visitor.sign_in("ida")
    assert visitor.get("/articles?q=https://doi.org/10.5555/FINS").headers["Location"] == "/article?id=10.5555%2Ffins"
    for query in ("5R01GM918273-02", NSF, "national science foundation", "NSF"):
        assert re.findall(r"/article\?id=([^\"]+)", visitor.get(f"/articles?q={query}").text) == ["10.5555%2Ffins"]
    assert "Nothing fits" in visitor.get("/articles?q=QQ-000000").text


def test_the_learning_page_shows_a_correction_as_text(site, visitor):
    site.publish(published := record(grant()))
    site.judge(published, {"number": "AB-1234", "funder": "<b>Eel</b> Guild"})
    page = visitor.sign_in("root").get("/learning").text
    assert "1 verdict<" in page and "The funder was changed" in page and "&lt;b&gt;Eel&lt;/b&gt; Guild" in page


def test_an_articles_page_and_its_funders_show_the_listed_award(site, visitor):
    award = {"list": "NSF", "number": "0912345", "title": "<i>Eddies", "investigators": ["Ida Voss"]}
    award |= {"start": "2015-09-01", "end": "2018-08-31"}
    site.publish(record(grant("0912345", award=award), grant("0912346", status="review", suggestion=award)))
    visitor.sign_in("ida")
    line = "0912345 · &lt;i&gt;Eddies · Ida Voss · 2015–2018 · NSF"
    assert f"Listed as {line}" in visitor.get(f"/funder?id={NSF}").text
    page = visitor.get("/article?id=a1").text
    assert f"Listed as {line}" in page and f"Perhaps {line}" in page
