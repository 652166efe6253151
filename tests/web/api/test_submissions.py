import gzip
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest

from grantline.events import Event, encode_event
from grantline.ledger import submitting
from grantline.stream.kafka import headers
from grantline.stream.kafka.messages import Outgoing
from tests.ledger.site import TOPICS, numbers
from tests.web.client import article, encoded

DOI = "10.5555/example.1"


def package(**files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return data.getvalue()


def events(site):
    return site.kafka.topics[TOPICS.input]


def test_submit_read_correct_deposit_and_withdraw(site, api):
    submitted = api.submit(article(doi=DOI), id="", revision="")
    assert (submitted.status_code, submitted.json()["article_ids"]) == (202, [DOI])
    assert api.states(submitted) == {DOI: "waiting"} and api.read(DOI).json()["state"] == "waiting"
    assert api.read(DOI, to="medline").status_code == 409
    site.work()
    answer = api.read(DOI).json()
    assert (api.states(submitted), answer["publisher"], numbers(answer)) == (
        {DOI: answer["state"]},
        "acme",
        ["R01 GM918273"],
    )

    right = [{"number": "R01 GM918274", "funder": "NIGMS", "fundref": "10.13039/100000057"}]
    verdict = {"article_id": DOI, "record_id": answer["record"]["record_id"], "grants": right}
    assert api.call("ida", "POST", "/api/verdicts", json=verdict | {"record_id": "old"}).status_code == 409
    assert api.call("ida", "POST", "/api/verdicts", json=verdict).json()["answer"] == api.read(DOI).json()
    for deposit in (api.read(DOI, to="medline"), api.call("acme", "GET", "/api/articles?grant=&state=&to=medline")):
        assert "<GrantID>R01 GM918274</GrantID>" in deposit.text and "GM918273" not in deposit.text

    withdrawal = api.call("acme", "DELETE", f"/api/articles/{encoded(DOI)}")
    site.work()
    assert api.states(withdrawal) == {DOI: "withdrawn"}
    assert api.call("acme", "GET", "/api/articles?to=medline").text.count("GrantID") == 0


def test_a_package_is_sent_as_far_as_it_can_be_and_the_rest_is_named(site, api):
    files = package(
        a_xml=article(doi="10.5555/a"), b_xml=article(doi="10.5555/b"), c_docx=b"PK\x03\x04cut", d_png=b"\x89PNG"
    )
    submission = api.submit(files, name="issue.zip").json()
    assert submission["article_ids"] == ["10.5555/a", "10.5555/b"]
    assert [(each["origin"], bool(each["cure"])) for each in submission["refused"]] == [("issue.zip/c.docx", True)]
    assert "d.png" in submission["notices"][0]
    assert api.submit(files, id="one").status_code == 400
    assert api.submit(gzip.compress(article()), id="packed", revision="2").json()["article_ids"] == ["packed"]


def test_a_refused_revision_shows_in_its_submission_and_displaces_nothing(site, api):
    api.submit(article(), id="a1")
    site.work()
    second = api.submit(orjson.dumps({"article_id": "a1", "content_base64": "JVBERi0xLjQK"}))
    assert api.states(second) == {"a1": "waiting"}
    site.work()
    (progress,) = api.call("acme", "GET", second.headers["Location"]).json()["articles"]
    assert (progress["state"], progress["refusal"]["reason"]) == ("refused", "malformed")
    assert numbers(api.read("a1").json()) == ["R01 GM918273"]


def test_a_retry_makes_no_second_submission(site, api):
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: api.submit(article(), id="a1"), range(4)))
    site.work()
    site.kafka.is_down = True
    replies.append(api.submit(article(), id="a1"))
    assert len({each.json()["submission_id"] for each in replies}) == len(events(site)) == 1


@pytest.mark.parametrize("between", ["api", "topic"])
def test_going_back_to_an_earlier_upload_is_no_retry(site, api, between):
    first, keyed = api.submit(article(), id="a1"), api.submit(article(), id="a2", headers={"Idempotency-Key": "k"})
    for name in ("a1", "a2"):
        if between == "api":
            api.submit(article("R01 GM111111"), id=name)
        else:
            site.kafka.append(Outgoing(TOPICS.input, name.encode(), encode_event(Event(name, deleted=True))))
            site.work()
    assert api.submit(article(), id="a1").json()["submission_id"] != first.json()["submission_id"]
    assert (
        api.submit(article(), id="a2", headers={"Idempotency-Key": "k"}).headers["Location"]
        == keyed.headers["Location"]
    )
    site.work()
    assert numbers(api.read("a1").json()) == ["R01 GM918273"] != numbers(api.read("a2").json())


def test_while_kafka_is_down_a_submission_is_a_503_and_reading_works(site, api):
    api.submit(article(), id="a1")
    site.work()
    site.kafka.is_down = True
    turned_away = api.submit(article(), id="a2")
    assert turned_away.status_code == 503 and "secret-host" not in turned_away.text
    assert (api.read("a1").status_code, api.read("a2").status_code) == (200, 404)
    site.kafka.is_down = False
    assert api.states(api.submit(article(), id="a2")) == {"a2": "waiting"}
    assert len(site.rows("submissions")) == 2


def test_what_cannot_be_taken_is_refused_with_its_cause(site, api):
    api.services.max_upload_bytes, site.kafka.limit = 5000, 2000
    assert api.submit(b"x" * 5001).status_code == api.submit(iter([b"x" * 3000] * 2)).status_code == 413
    too_long = api.submit(article() + b" " * 2000)
    assert (too_long.status_code, too_long.json()["reason"]) == (413, "over_limit")
    assert (api.submit(b"").status_code, api.submit(b"").json()["reason"]) == (422, "empty_content")
    assert api.submit(article(), id="x" * 1025).status_code == 422
    assert api.call("acme", "POST", "/api/submissions", files={"file": article()}).status_code == 415
    assert events(site) == []


ATTEMPTS = {
    "by id": (article("R01 GM111111"), {"id": DOI, "revision": "99"}),
    "by the DOI inside": (article("R01 GM111111", DOI), {}),
    "in a package": (package(a_xml=article("R01 GM111111", DOI)), {}),
    "as an event": (orjson.dumps({"article_id": DOI, "content": "None.", "publisher": "acme"}), {}),
    "as a withdrawal": (orjson.dumps({"article_id": DOI, "deleted": True}), {}),
    "as metadata": (orjson.dumps({"article_id": DOI, "title": "Mice"}), {}),
}


def test_a_publisher_cannot_touch_anothers_article(site, api):
    submitted = api.submit(article(doi=DOI))
    for _ in ("waiting", "read"):
        for content, params in ATTEMPTS.values():
            assert api.submit(content, "rival", **params).status_code == 404
        assert api.call("rival", "DELETE", f"/api/articles/{encoded(DOI)}").status_code == 404
        assert api.call("rival", "GET", submitted.headers["Location"]).status_code == 404
        assert api.read(DOI, "rival").json() == api.read("no such", "rival").json()
        site.work()
    assert api.submit(article(), "rival", id="a2", publisher="acme").status_code == 403
    assert api.submit(orjson.dumps({"article_id": "a2", "content_path": "acme/a.xml"}), "rival").status_code == 422
    assert len(events(site)) == 1


@pytest.mark.parametrize("owner", ["acme", None])
@pytest.mark.parametrize("attempt", ["by id", "as a withdrawal"])
def test_nor_one_that_is_still_on_its_way_through_kafka(site, api, attempt, owner):
    site.kafka.append(Outgoing(TOPICS.input, DOI.encode(), encode_event(Event(DOI, article(), publisher=owner))))
    content, params = ATTEMPTS[attempt]
    submitted = api.submit(content, "rival", **params)
    site.work()
    answer = api.read(DOI, "root").json()
    assert (answer["publisher"], numbers(answer)) == (owner, ["R01 GM918273"])
    assert (api.states(submitted, "rival"), api.read(DOI, "rival").status_code) == ({DOI: "refused"}, 404)


def test_of_two_publishers_at_once_one_gets_the_id(api):
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda who: api.submit(article(), who, id="a1"), ("acme", "rival"))
    assert sorted(each.status_code for each in replies) == [202, 404]


def test_metadata_from_nobody_does_not_take_an_id_from_its_publisher(site, api):
    site.kafka.append(Outgoing(TOPICS.input, b"a1", encode_event(Event("a1", title="Mice"))))
    api.submit(article(), "root", id="a2")
    site.work()
    assert (api.read("a1").status_code, api.submit(article(), id="a2").status_code) == (404, 404)
    assert api.submit(article(), id="a1").status_code == 202
    site.work()
    assert numbers(api.read("a1").json()) == ["R01 GM918273"]


def test_a_late_revision_is_told_that_it_is_superseded(site, api):
    replies = [api.submit(article(), id="a1", revision=revision) for revision in ("10", "9")]
    site.work()
    progress = [api.call("acme", "GET", each.headers["Location"]).json()["articles"][0] for each in replies]
    assert [each["superseded"] for each in progress] == [False, True]


def test_endless_refusals_are_counted_and_not_all_kept(api, monkeypatch):
    monkeypatch.setattr(submitting, "MAX_NOTES", 2)
    submission = api.submit(b'{"article_id": "a1", "title": "Mice"}\n' + b'{"article_id": ""}\n' * 5).json()
    assert len(submission["refused"]) == 2 and submission["notices"][0].startswith("3 more")


def test_an_admin_can_move_an_article(site, api):
    api.submit(article(), id="a1")
    api.submit(article(), "root", id="a1", publisher="rival")
    site.work()
    assert (api.read("a1").status_code, api.read("a1", "rival").status_code) == (404, 200)


@pytest.mark.parametrize("source", [("1", "7"), ("0", "0")], ids=["another partition", "an input made anew"])
def test_an_upload_is_no_retry_after_a_withdrawal_from_anywhere(site, api, source):
    api.submit(article(), id="other")
    api.submit(article(), id="a1")
    site.work()
    place = dict(zip(("source-partition", "source-offset"), source, strict=True))
    site.withdraw(
        **place, **{"source-topic": TOPICS.input, "event-time-ms": str(site.kafka.topics[TOPICS.output][-1][2])}
    )
    assert site.answer()["state"] == "withdrawn"
    api.submit(article(), id="a1")
    site.work()
    assert numbers(site.answer()) == ["R01 GM918273"]


def test_nobodys_withdrawal_of_a_refused_article_does_not_shut_its_publisher_out(site, api):
    site.refuse()
    site.withdraw()
    assert api.submit(article(), id="a1").status_code == 202
    site.work()
    assert numbers(api.read("a1").json()) == ["R01 GM918273"]


def test_another_publishers_revision_that_never_stood_does_not_take_the_article(site, api):
    api.submit(article(), id="a1", revision=5)
    api.submit(article(), "root", id="a1", revision=1, publisher="rival")
    site.work()
    api.submit(article("R01 GM111111"), id="a1", revision=6)
    site.work()
    assert numbers(api.read("a1").json()) == ["R01 GM111111"]
    site.withdraw(publisher="rival", revision="2")
    site.withdraw()
    assert (api.read("a1").status_code, api.read("a1", "rival").status_code) == (200, 404)


def test_a_package_is_no_retry_once_its_refusal_can_have_been_lifted(site, api):
    files = package(a_xml=article(doi="10.5555/a"), b_xml=article("R01 GM111111", "10.5555/b"))
    api.submit(article(doi="10.5555/b"), "rival")
    assert api.submit(files).json()["article_ids"] == ["10.5555/a"]
    api.submit(article(doi="10.5555/b"), "root", publisher="acme")
    site.work()
    assert api.submit(files).json()["article_ids"] == ["10.5555/a", "10.5555/b"]


@pytest.mark.parametrize(("reason", "sent"), [("internal_error", 2), ("scanned_pdf", 1)])
def test_what_a_worker_refused_is_sent_again_unless_the_fault_is_the_files(site, api, reason, sent):
    api.submit(article(), id="a1")
    marks = [*headers.provenance(events(site)[0], 0), (headers.REASON, reason.encode())]
    site.kafka.append(Outgoing(TOPICS.dead_letters, b"a1", b"", marks))
    site.follow()
    api.submit(article(), id="a1")
    assert len(events(site)) == sent
