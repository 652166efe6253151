"""Whatever people write in a field comes back as that text, or is refused with a cause."""

import orjson
import pytest
from lxml import etree, html

from grantline.exports import TARGETS
from grantline.ledger import accounts
from tests.answers.examples import grant, record
from tests.web.client import article, encoded

TEXTS = (
    "x'; DROP TABLE articles; --",
    "%_*?x :name %(name)s $1",
    '"><script>alert(1)</script>]]>&x;',
    "a\0b\\0c\\",
    "line\r\nSet-Cookie: a=b\x1b[2J",
    "=1+1",
    "../a/history?to=csv#",
    "\u202eé😀\uffff1",
    "".join(map(chr, range(0x20000, 0x20400))),  # as long as a label may be, and too varied for an index to compress
)


def test_in_every_field_of_a_record_and_a_verdict(site, api):
    for text in TEXTS:
        funder = {"as_written": text, "name": text, "fundref": text, "ror": text, "country": text}
        published = record(
            grant(text, funder=funder), article_id=text, publisher=text, revision=text, title=text, model=text
        )
        site.refuse(text, reason=text, publisher=text, detail=text)
        assert api.read(text, "ida").json()["refusal"]["detail"] == text
        site.publish(published)
        assert api.read(text, "ida").json()["record"] == published

        named = {"name": text, "fundref": text, "ror": text, "sentence": text, "recipients": [text]}
        right = {
            "number": text,
            "funder": text,
            "fundref": text,
            "programme": text,
            "co_funders": [named],
            "sentence": text,
        }
        parts = {"funders": [named], "databanks": [{"name": text, "accession": text}], "categories": [text]}
        verdict = {"article_id": text, "record_id": published["record_id"], "grants": [right], **parts}
        answer = api.call("ida", "POST", "/api/verdicts", json=verdict).json()["answer"]
        assert (
            answer["grants"][0]["programme"] == answer["funders"][0]["name"] == answer["databanks"][0]["name"] == text
        )
        site.relay()
        for field in ("grant", "funder", "publisher"):
            assert api.call("ida", "GET", "/api/articles", params={field: text}).json()["items"] == [answer]
        assert len(api.call("ida", "GET", f"/api/history/{encoded(text)}").json()["items"]) == 3

    depositor = {"depositor_name": TEXTS[2], "depositor_email": "desk@example.org"}
    exports = {to: api.call("ida", "GET", "/api/articles", params={"to": to, **depositor}) for to in TARGETS}
    assert {each.status_code for each in exports.values()} == {200}
    assert not html.fromstring(exports["html"].content).xpath("//script[contains(., 'alert')]")
    assert "sandbox" in exports["html"].headers["Content-Security-Policy"]
    assert TEXTS[2] in etree.fromstring(exports["medline"].content).xpath("//GrantID/text()")
    assert ",=1+1" not in exports["csv"].text


def test_in_every_part_of_a_request(site, api):
    for text in TEXTS:
        submitted = api.submit(article(), "root", id=text, revision=text, name=text, publisher=text)
        if not text.isprintable():
            assert submitted.status_code == 400
            event = {"article_id": text, "revision": text, "publisher": text, "content": "No funding."}
            submitted = api.submit(orjson.dumps(event), "root", name=text)
        site.work()
        assert list(api.states(submitted, "root")) == [text]
        published = api.read(text, "root").json()["record"]
        assert (published["publisher"], published["revision"]) == (text, text)
        for field in ("state", "cursor", "limit", "to"):
            assert api.call("ida", "GET", "/api/articles", params={field: text}).status_code in (400, 422)
        assert api.call("ida", "GET", f"/api/submissions/{encoded(text.replace('/', ''))}").status_code == 404
        assert (
            api.call("ida", "DELETE", f"/api/verdicts/{encoded(text)}", params={"article_id": text}).status_code == 404
        )
        assert api.call(encoded(text), "GET", "/api/articles").status_code == 401
        assert api.call("ida", "POST", "/api/verdicts", json={"article_id": text, "record_id": text}).status_code == 409


def test_in_the_name_of_an_account(site):
    for text in TEXTS:
        if text.isprintable() and len(text) < 100:
            account = accounts.add_account(site.database, text, accounts.Role.PUBLISHER)
            assert accounts.authenticate(site.database, accounts.issue_token(site.database, text)) == account
        else:
            with pytest.raises(accounts.UsageError):
                accounts.add_account(site.database, text, accounts.Role.PUBLISHER)


def test_a_verdict_that_is_not_one(site, api):
    site.publish(published := record())
    subject = orjson.dumps({"article_id": "a1", "record_id": published["record_id"]})[:-1]
    rests = (
        b"",
        b"}",
        b',"grants":"none"}',
        b',"grants":[{"number":"\\ud800"}]}',
        b',"grants":' + b"[" * 900 + b"]" * 900 + b"}",
    )
    for content in (b"", b"\xff", b"[]", b"null", *(subject + rest for rest in rests)):
        assert api.call("ida", "POST", "/api/verdicts", content=content).status_code == 422
    assert api.call("ida", "POST", "/api/verdicts", content=b" " * (5 << 20)).status_code == 413
