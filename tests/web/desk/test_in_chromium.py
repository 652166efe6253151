"""The daily work of each role, in Chromium, against `grantline serve` on a real broker."""

import io
import re
import zipfile
from pathlib import Path

import httpx
import orjson
import pytest
from playwright.sync_api import expect

from grantline.ledger.desk.logins import set_password
from tests.answers.examples import NIGMS, NSF, WELLCOME, evidence, funder, grant, record
from tests.support.names import unique
from tests.support.waiting import wait_for
from tests.web.client import article
from tests.web.desk.office import Office, answer_with, chromium, inspect, press, sign_in
from tests.web.desk.visitor import PASSWORD

SWISS = "10.13039/501100001711"
PASSAGE = (
    "🧬 Paid for by the NSF (AB-1234 and AB-5678, to M.E.) and the Wellcome Trust (WT-77, WT-88), in room B-12."
    " The Otter Fund and the Heron Society gave money too. Reads are in GSE987654."
)


@pytest.fixture(scope="module")
def open_office(bootstrap, tmp_path_factory):
    with chromium() as browser, Office(bootstrap, tmp_path_factory.mktemp("desk"), browser) as office:
        yield office


@pytest.fixture
def office(open_office, quick_hashes):
    """No script fails, the content security policy blocks nothing, and nothing is asked of another host."""
    open_office.faults.clear()
    yield open_office
    for context in open_office.browser.contexts:
        context.close()
    assert open_office.faults == []


@pytest.fixture
def publisher():
    """Its filter gives each test a queue of its own."""
    return unique("press")


def found(number, fundref, printed, status="accepted", **fields):
    details = {"funder": funder(fundref, printed), "evidence": evidence(number, PASSAGE), "recipients": []}
    return grant(number, status=status) | details | fields


def doubtful(publisher, name, *grants, **fields):
    fields = {"title": f"Article {name}", "statements": [{"zone": "funding", "text": PASSAGE}]} | fields
    grants = grants or [found("AB-1234", NSF, "NSF", "review"), found("B-12", NSF, "NSF", "review")]
    return record(*grants, article_id=f"{publisher}/{name}", publisher=publisher, **fields)


def awards(answer):
    return {
        each["number"]: each["funder"] and (each["funder"]["fundref"] or each["funder"]["name"])
        for each in answer["grants"]
    }


def at_the_queue(office, publisher, name=None):
    page = office.sit(name or office.hire("indexer"), f"/review?publisher={publisher}")
    page.wait_for_selector("#sitting[data-state=open]")
    return page


def choose(page, text, *keys):
    """Answers the picker, and waits for it to go."""
    answer_with(page, text, *keys)
    expect(page.locator("#picker")).to_be_hidden()


def drag_over(page, words):
    box = page.evaluate(
        """(words) => {
          const text = [...document.querySelector(".passage").childNodes].find((node) => node.data?.includes(words));
          const range = new Range();
          range.setStart(text, text.data.indexOf(words));
          range.setEnd(text, text.data.indexOf(words) + words.length);
          return [...range.getClientRects()].map((each) => each.toJSON());
        }""",
        words,
    )
    page.mouse.move(box[0]["left"] + 1, box[0]["top"] + box[0]["height"] / 2)
    page.mouse.down()
    page.mouse.move(box[-1]["right"] - 1, box[-1]["top"] + box[-1]["height"] / 2)
    page.mouse.up()


def test_an_indexer_corrects_every_part_of_an_article(office, publisher):
    runners_up = [{"name": "Swiss National Science Foundation", "fundref": SWISS, "ror": None}]
    credit = {"name": "Otter Fund", "as_written": "Otter Fund", "fundref": None, "ror": None, "country": None}
    published = doubtful(
        publisher,
        "one",
        found("WT-77", WELLCOME, "Wellcome Trust"),
        found("AB-1234", NSF, "NSF", "review", runners_up=runners_up),
        found("AB-5678", NSF, "NSF", "review", runners_up=runners_up),
        found("B-12", WELLCOME, "Wellcome Trust", "review", reason="uncertain_number"),
        funders=[credit | {"status": "accepted", "recipients": [], "evidence": evidence("Otter Fund", PASSAGE)}],
    )
    office.publish(published)
    name = office.hire("indexer")
    page = at_the_queue(office, publisher, name)
    expect(page.locator(".passage")).to_have_text(PASSAGE)
    expect(page.locator("mark.number")).to_have_text(["AB-1234", "AB-5678", "WT-77", "B-12"])
    expect(page.locator(".finding code")).to_have_text(["B-12", "AB-1234", "AB-5678", "WT-77"])
    expect(page.locator(".question").first).to_contain_text("Is this a grant number")
    inspect(page)

    press(page, "x", "f")  # rejecting leads on to the next doubt
    expect(page.get_by_role("option").filter(has_text=SWISS)).to_have_attribute("id", "option-0")
    expect(page.locator("#option-0")).to_contain_text("Switzerland")
    inspect(page)
    choose(page, "")  # for both numbers of "NSF"
    press(page, "r")
    answer_with(page, "Example, Mira; T.S.")
    drag_over(page, "WT-88)")
    page.get_by_role("group", name="Use the selection").get_by_role("button", name="Grant").click()
    choose(page, "")  # the funder that is named just before it
    drag_over(page, "Heron Society")
    press(page, "m")
    choose(page, "", "ArrowUp")  # "Not in the registry"
    press(page, "a")
    answer_with(page, "GSE")
    expect(page.locator("#picker-title")).to_have_text("Databank of GSE987654")
    choose(page, "geo")
    page.locator("mark", has_text="WT-77").click()
    press(page, "c")
    choose(page, "general medical sciences")
    press(page, "x", "u", "Enter")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()

    answer = office.answer(published["article_id"])
    assert answer["state"] == "checked"
    assert awards(answer) == {"AB-1234": SWISS, "AB-5678": SWISS, "WT-77": WELLCOME, "WT-88": WELLCOME}
    by_number = {each["number"]: each for each in answer["grants"]}
    recipients = [(each["surname"], each["given_names"]) for each in by_number["AB-1234"]["recipients"]]
    assert recipients == [("Example", "Mira"), (None, None)]
    assert [each["fundref"] for each in by_number["WT-77"]["co_funders"]] == [NIGMS]
    assert "WT-88" in by_number["WT-88"]["evidence"]["sentence"]
    assert [(each["name"], each["fundref"]) for each in answer["funders"]] == [
        ("Otter Fund", None),
        ("Heron Society", None),
    ]
    assert [(each["name"], each["accession"]) for each in answer["databanks"]] == [("GEO", "GSE987654")]
    wait_for(
        lambda: any(
            name.encode() in each.value for each in office.deployment.cluster.read(office.deployment.topics.feedback)
        )
    )

    press(page, "/")
    answer_with(page, "wt 88")
    page.get_by_role("link", name="Article one").click()
    expect(page.locator(".history")).to_contain_text(f"{name} corrected it")
    expect(page.locator(".history")).to_contain_text("Removed B-12")
    expect(page.locator("mark", has_text="WT-88")).to_be_visible()
    inspect(page)
    page.get_by_role("link", name="Wellcome Trust").first.click()
    expect(page.locator("td code")).to_have_text(["WT-77", "WT-88"])
    inspect(page)


def test_two_indexers_confirm_skip_and_undo(office, publisher):
    office.publish(*(doubtful(publisher, name) for name in ("one", "two", "three")))
    page, other = at_the_queue(office, publisher), at_the_queue(office, publisher)
    expect(page.locator("#title")).to_have_text("Article one")
    expect(other.locator("#title")).to_have_text("Article two")
    press(page, "0", "Enter")
    expect(page.locator("#title")).to_have_text("Article three")
    assert office.answer(f"{publisher}/one")["no_funding"]

    press(page, "u")
    expect(page.locator("#title")).to_have_text("Article one")
    expect(page.locator(".finding.rejected")).to_have_count(2)
    assert office.answer(f"{publisher}/one")["state"] == "review"
    press(page, "u", "Enter")
    expect(page.locator("#title")).to_have_text("Article three")
    assert awards(office.answer(f"{publisher}/one")) == {"AB-1234": NSF, "B-12": NSF}

    press(page, "s")
    expect(page.get_by_role("button", name="Go back to what I skipped")).to_be_visible()
    inspect(page)
    press(other, "Enter")
    expect(other.locator("#title")).to_have_text("Article three")


def test_edits_outlast_a_restart_a_lapsed_login_a_new_revision_and_a_colleague(office, publisher):
    office.publish(doubtful(publisher, "one"))
    name, article_id = office.hire("indexer"), f"{publisher}/one"
    page = at_the_queue(office, publisher, name)
    banner, rejected = page.locator("#banner"), page.locator(".finding.rejected code")
    press(page, "j", "x")

    with office.outage():
        press(page, "Enter")
        expect(banner).to_contain_text("The server cannot be reached")

    set_password(office.database, name, PASSWORD)
    banner.get_by_role("button", name="Try again").click()
    banner.get_by_role("link", name="Sign in again").click()
    sign_in(page, name)
    expect(rejected).to_have_text("B-12")

    kept = doubtful(publisher, "one")["grants"]
    office.publish(
        doubtful(publisher, "one", *kept, found("WT-77", WELLCOME, "Wellcome Trust"), revision=2, content="new")
    )
    press(page, "Enter")
    expect(banner).to_contain_text("a new record of this article arrived")
    expect(page.locator(".finding code")).to_have_text(["AB-1234", "B-12", "WT-77"])
    assert office.answer(article_id)["state"] == "review"

    colleague = office.hire("indexer")
    other = office.sit(colleague, f"/review?article={article_id}")
    expect(other.locator("#banner")).to_contain_text(f"{name} has this article open")
    press(other, "Enter")
    expect(other.locator("#said")).to_contain_text("Saved")
    press(page, "Enter")
    expect(banner).to_contain_text(f"{colleague} checked it")
    press(page, "Enter")
    expect(page.locator("#said")).to_contain_text("Saved")
    assert awards(office.answer(article_id)) == {"AB-1234": NSF, "WT-77": WELLCOME}


def test_a_record_of_the_first_release_is_shown_and_vouched_for_only_as_far_as_it_goes(office, publisher):
    credit = {name: value for name, value in funder(WELLCOME, "Wellcome").items() if name != "parents"}
    office.publish(
        record(grant(status="review"), article_id=publisher, publisher=publisher, statements=..., funders=[credit])
    )
    page = at_the_queue(office, publisher)
    expect(page.locator("#title")).to_have_text(publisher)
    expect(page.locator(".passage")).to_have_text("We thank them for AB-1234.")
    expect(page.locator("#notes")).to_contain_text("only the sentences")
    press(page, "Enter")
    expect(page.locator("#said")).to_contain_text("Saved")
    answer = office.answer(publisher)
    assert (answer["state"], answer["grants"][0]["status"], answer["funders"]) == ("checked", "accepted", [credit])
    expect(page.get_by_role("button", name="Go back to what I skipped")).to_be_visible()


def test_listed_awards_show_in_review_and_on_the_pages_of_their_article_and_funder(office, publisher):
    def listed(number, title):
        dates = {"start": "2019-01-01", "end": "2021-12-31"}
        return {"list": "nsf", "number": number, "title": title, "investigators": ["Mira Example"], **dates}

    confirmed = found("WT-77", SWISS, "Wellcome Trust", award=listed("WT-77", "How otters <b>dive</b>"))
    slip = found("AB-1234", NSF, "NSF", "review", reason="near_listed_award", suggestion=listed("AB-1243", "Herons"))
    office.publish(doubtful(publisher, "one", confirmed, slip))
    page = at_the_queue(office, publisher)
    expect(page.locator(".finding").first).to_contain_text("AB-1243")
    expect(page.locator(".finding").last).to_contain_text("How otters <b>dive</b>")
    inspect(page)
    page.goto(f"/article?id={publisher}/one")
    expect(page.locator("main")).to_contain_text("How otters <b>dive</b>")
    inspect(page)
    page.get_by_role("row", name="Listed as").get_by_role("link").last.click()
    expect(page.get_by_role("row", name="Listed as")).to_contain_text("How otters <b>dive</b>")
    inspect(page)


def test_the_learning_page_shows_an_admin_what_was_corrected(office, publisher):
    office.publish(doubtful(publisher, "one", model="1ea21ea2"))
    page = at_the_queue(office, publisher, office.hire("admin"))
    press(page, "x", "Enter")
    expect(page.locator("#said")).to_contain_text("Saved")
    page.get_by_role("link", name="Learning").click()
    expect(page.locator("main")).to_contain_text("1 verdict on records of model 1ea21ea2")
    inspect(page)
    page.get_by_role("row", name="It was no grant").get_by_role("link").click()
    expect(page.get_by_role("heading", name="Article one")).to_be_visible()


def test_an_articles_text_stays_text(office, publisher):
    markup = '</script><img src=x onerror="document.title=1">{{7*7}}'
    named = {"name": markup, "as_written": markup, "fundref": None, "ror": None, "country": markup, "parents": []}
    hostile = grant(markup, status="review", funder=named, programme=markup, reason=markup)
    office.publish(
        record(hostile, article_id=markup, publisher=markup, title=markup, warnings=[markup], revision=markup)
    )
    page = office.sit(office.hire("admin"), "/articles")
    for link in (
        None,
        page.get_by_role("link", name=markup).first,
        page.locator("td").get_by_role("link", name=markup).last,
    ):
        if link:
            link.click()
        expect(page.locator("main")).to_contain_text(markup)
        expect(page.locator("main img")).to_have_count(0)
    page.get_by_role("link", name="Review its articles").click()
    expect(page.locator("#title")).to_have_text(markup)
    press(page, "f")
    expect(page.get_by_role("option").filter(has_text=markup).last).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)


def test_a_curator_triages_in_order_of_score(office, publisher):
    def selected(name, score):
        triage = {"Tumor": {"selected": True, "score": score, "concepts": ["sarcoma"]}}
        triage["Allele"] = {"selected": False, "score": -1.0, "concepts": []}
        metadata = {"title": f"Article {name}", "abstract": "A sarcoma grew in the mutant.", "mesh": ["Mice"]}
        fields = {"coverage": "metadata", "content_sha256": None, "triage": triage, "metadata": metadata}
        return record(article_id=f"{publisher}/{name}", publisher=publisher, **fields)

    office.publish(selected("low", 0.4), selected("high", 2.5))
    page = office.sit(office.hire("indexer"), f"/triage?publisher={publisher}")
    expect(page.locator("#title")).to_have_text("Article high")
    expect(page.locator(".passage mark")).to_have_text("sarcoma")
    inspect(page)
    press(page, "x", "1", "Enter")
    expect(page.locator("#title")).to_have_text("Article low")
    decisions = office.answer(f"{publisher}/high")["triage"]
    assert {name: each["selected"] for name, each in decisions.items()} == {"Allele": True, "Tumor": False}

    def sent():
        messages = office.deployment.cluster.read(office.deployment.topics.feedback)
        return [orjson.loads(each.value) for each in messages if each.key_text == f"{publisher}/high"]

    assert wait_for(sent)[0]["metadata"]["abstract"] == "A sarcoma grew in the mutant."


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.locator("#choose").press("Enter")
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return Path(download.value.path()).read_text()


def test_a_publisher_uploads_watches_and_downloads(office, publisher):
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("fins.xml", article(doi=f"10.5555/{publisher}"))
        archive.writestr("cut.pdf", b"%PDF-1.7\nand no more")
    page = office.sit(office.hire("publisher", publisher))
    expect(page.get_by_text("Nothing has been uploaded yet")).to_be_visible()
    upload(page, "empty.xml", b"")
    expect(page.locator("#transfers .failed")).to_be_visible()
    inspect(page)
    upload(page, "issue-7.zip", package.getvalue())
    page.get_by_role("link", name="sent").click()
    expect(page.locator("#progress")).to_contain_text(re.compile("[01] of 2"))
    with office.deployment.in_process() as worker:
        wait_for(lambda: worker.run(1) or page.locator("#progress").inner_text() == "2 of 2 articles done")
    expect(page.get_by_role("row", name="cut").first).to_contain_text("Export the file again")
    inspect(page)

    assert "<GrantID>R01 GM918273</GrantID>" in downloaded(page, "Download")
    page.get_by_label("Format").select_option("crossref-deposit")
    page.get_by_label("Depositor’s name").fill("Acme")
    page.get_by_label("Depositor’s email").fill("deposits@example.org")
    assert f"<doi>10.5555/{publisher}</doi>" in downloaded(page, "Download")
    page.get_by_role("link", name="Articles").click()
    expect(page.locator("td a")).to_have_text(f"10.5555/{publisher}")
    inspect(page)

    page.get_by_role("link", name="Tags").click()
    upload(page, "fins.xml", article(doi=f"10.5555/{publisher}"))
    expect(page.get_by_role("row", name="Not tagged")).to_contain_text("R01 GM918273")
    inspect(page)
    assert re.search("<award-id[^>]*>R01 GM918273</award-id>", downloaded(page, "Download it tagged"))


def test_an_admin_lets_someone_in_reads_the_overview_and_shuts_them_out(office, publisher):
    office.publish(doubtful(publisher, "one", found("WT-77", WELLCOME, "Wellcome Trust"), audit=True))
    page = office.window("/people")
    inspect(page)
    sign_in(page, office.hire("admin"))
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Name", exact=True).fill("nell")
    page.keyboard.press("Enter")
    newcomer = office.sit("nell", f"/review?publisher={publisher}", page.locator("#secret").inner_text())
    inspect(page)
    expect(newcomer.locator("#notes")).to_contain_text("Audit sample")
    press(newcomer, "Enter")
    expect(newcomer.locator("#said")).to_contain_text("Saved")

    page.get_by_role("button", name="New token: nell").click()
    expect(page.get_by_role("status")).to_contain_text("API token")
    token = {"Authorization": f"Bearer {page.locator('#secret').inner_text()}"}
    assert httpx.get(f"{office.server.url}/api/articles", headers=token, trust_env=False).status_code == 200
    page.get_by_role("button", name=re.compile("Revoke.* nell")).click()
    expect(page.get_by_role("status")).to_contain_text("revoked")
    assert httpx.get(f"{office.server.url}/api/articles", headers=token, trust_env=False).status_code == 401

    page.get_by_role("button", name="Disable: nell").click()
    expect(page.get_by_role("status")).to_contain_text("shut out")
    newcomer.reload()
    expect(newcomer.get_by_role("heading", name="Sign in")).to_be_visible()

    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("row", name=publisher)).to_contain_text("100.0% (20.7–100.0)")
    inspect(page)
    for path in ("/account", "/no-such-page"):
        page.goto(path)
        inspect(page)
    expect(page.get_by_role("heading")).to_have_text("Nothing is here")
