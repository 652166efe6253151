"""A package or a folder gives one event an article, from its best file, and loses none."""

import gzip
import io
import json
from itertools import permutations

import pytest

from grantline.errors import Refusal, UsageError
from grantline.events import Event
from grantline.readers import read_article
from grantline.sources import read_paths, read_upload
from grantline.sources.articles import selection
from tests.readers.documents import PAGE_IMAGE, STATEMENT, column, docx, pdf, pubmed, word_paragraph
from tests.sources.packing import FUNDED, jats, tarred, write, zipped

DOI = "10.5555/a"
TITLE = "On the settling of washed cells at night"
XML = jats(doi=DOI)
METADATA = XML[: XML.index(b"<body>")] + b"</article>"
WORD = docx(word_paragraph(TITLE) + word_paragraph(STATEMENT))


def paper(title=TITLE, doi=DOI, text=STATEMENT):
    return pdf(column([title], size=16) + column([f"doi:{doi}"] if doi else [], y=650) + column([text], y=600))


def chosen(members, pack=zipped):
    """Each event's id, less any checksum, and its member. Refusals are among them."""
    found = read_upload(io.BytesIO(pack(members)), notify=lambda _: None)
    return [
        (value.reason if isinstance(value, Refusal) else value.article_id.split("@")[0], origin.removeprefix("upload/"))
        for origin, value in found
    ]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_xml_wins_over_the_pdf_and_the_supplement_in_any_order(pack):
    members = {"x/main.xml": XML, "p/print.pdf": paper(), "p/extra.pdf": paper("Supplementary Information", text="-")}
    for order in permutations(members):
        assert chosen({name: members[name] for name in order}, pack) == [(DOI, "x/main.xml")]


def test_a_folder_is_as_a_package_and_names_what_it_passes_over(tmp_path):
    write(tmp_path, {"a.pdf": paper(), "a.xml": XML, "supplement.txt": b"Table of mice."})
    notices = []
    assert [event.content for _, event in read_paths([tmp_path], notify=notices.append)] == [XML]
    assert notices == [
        f"{tmp_path}/a.pdf: passed over: its article is read from {tmp_path}/a.xml",
        f"{tmp_path}/supplement.txt: passed over: it only comes with an article",
    ]


LINKS = b'<body><p><media href="data/more.zip"/><self-uri href="print.pdf"/></p>'
OLD_WORD = b"\xd0\xcf\x11\xe0" + bytes(600)


@pytest.mark.parametrize(
    ("members", "best"),
    [
        ({"a.xml": XML, "a.pdf": paper("Cells", None), "a.docx": WORD}, "a.xml"),
        ({"a.pdf": paper(), "submitted/draft.docx": WORD}, "a.pdf"),
        ({"a.pdf": paper(), "b_suppl.pdf": paper("Figures of mice that settled")}, "a.pdf"),
        ({"a.pdf": paper(), "mmc1.docx": WORD, "S1_Table.doc": OLD_WORD, "more/README": b"Read."}, "a.pdf"),
        (
            {
                "a.xml": XML.replace(b"<body>", LINKS),
                "print.pdf": paper("C", None),
                "data/more.zip": zipped({"b": FUNDED}),
            },
            "a.xml",
        ),
        ({"lark.pdf": paper(), "lark_supplement.txt": FUNDED, "ms-12-supplement.txt": FUNDED}, "lark.pdf"),
        ({"a.xml": METADATA, "a.pdf": paper(doi=None)}, "a.pdf"),
        ({"a.xml": XML[:-30], "b.pdf": paper()}, "b.pdf"),
        ({"a.xml": METADATA, "a.pdf": pdf(PAGE_IMAGE)}, "a.xml"),
        ({"v1.xml": XML + b" ", "v2.xml": XML}, "v2.xml"),
        ({"a.xml": jats(doi=DOI, pmid=7), "b.xml": pubmed(7).encode(), "c.xml": jats(pmid=7)[:-30]}, "a.xml"),
    ],
    ids=["name", "title", "its DOI", "supplements", "links", "named after", "metadata", "cut", "scan", "v2", "PMID"],
)
def test_the_files_of_one_article_give_one_event(members, best):
    assert chosen(members) == [(DOI, best)]


@pytest.mark.parametrize(
    "members",
    [
        {"a.xml": XML, "b.txt": FUNDED, "supplement-use-in-mice.docx": WORD},
        {"a.xml": XML, "a.pdf": paper(doi="10.5555/b"), "supplement.pdf": paper(doi="10.5555/c")},
        {"a.txt": FUNDED, "a.docx": WORD},
        {"1/a.pdf": paper(doi=None), "2/a.pdf": paper(doi=None, text="Other.")},
        {"a.xml": jats(doi=DOI, pmid=7), "b.xml": jats(doi="10.5555/b", pmid=7)},
        {"1/a.xml": XML, "2/appendix.docx": WORD},
        {"a.xml": XML, "iron_supplements.docx": WORD, "Trial of a zinc supplement.txt": FUNDED},
        {"a.xml": XML, "b.pdf": paper("Appendix torsion in boys", None), "c.pdf": paper("Supplement formulas", None)},
    ],
)
def test_other_articles_are_not_taken_for_its_files(members):
    assert [name for _, name in chosen(members)] == list(members)


def test_a_supplement_on_its_own_does_not_take_its_articles_id():
    assert chosen({"x.pdf": paper("Supporting Information for")}) == [("x.pdf", "x.pdf")]


def test_a_worse_file_never_follows_a_better_one_from_an_earlier_batch(monkeypatch):
    monkeypatch.setattr(selection, "MAX_BATCH_FILES", 1)
    assert chosen({"a.xml": XML, "b.pdf": paper(), "c.xml": XML}) == [(DOI, "a.xml")]
    assert chosen({"b.pdf": paper(), "a.xml": XML}) == [(DOI, "b.pdf"), (DOI, "a.xml")]


@pytest.mark.parametrize(("kind", "link"), [("item-type", "xlink:href"), ("type", "href")])
@pytest.mark.parametrize(("xml", "best"), [(XML, "content/meta.xml"), (METADATA, "content/my draft.docx")])
def test_a_meca_package_is_one_article(kind, link, xml, best):
    items = {"article-metadata": "meta.xml", "manuscript": "my%20draft.docx", "coverletter": "dear.txt", "x": "y.doc"}
    listed = "".join(f'<item {kind}="{of}"><instance {link}="content/{name}"/></item>' for of, name in items.items())
    members = {
        "mimetype": b"application/meca+zip",
        "content/meta.xml": xml,
        "content/my draft.docx": WORD,
        "content/dear.txt": b"Dear editor",
        "content/y.doc": OLD_WORD,
        "transfer.xml": b"<transfer></transfer>",
        "manifest.xml": f'<manifest xmlns="urn:meca" xmlns:xlink="http://www.w3.org/1999/xlink">{listed}</manifest>',
    }
    assert chosen(members) == [(DOI, best)]


@pytest.mark.parametrize(
    ("kind", "other"),
    [
        ("Revised Manuscript (clean copy)", "Supplement to the manuscript"),
        ("Manuscript with figures and tables", "Manuscript figure"),
        ("research-article", "Related article"),
        ("Main Document - anonymous", "article-data"),
    ],
)
def test_a_manifest_words_its_types_freely(kind, other):
    items = {"article-metadata": "meta.xml", kind: "one.txt", other: "two.docx"}
    listed = "".join(f'<item item-type="{of}"><instance href="{name}"/></item>' for of, name in items.items())
    files = {"meta.xml": METADATA, "one.txt": FUNDED, "two.docx": WORD}
    assert chosen(files | {"manifest.xml": f"<manifest>{listed}</manifest>"}) == [(DOI, "one.txt")]


def test_an_e_book_is_still_one_document():
    book = zipped({"mimetype": "application/epub+zip", "META-INF/container.xml": "<a/>", "one.html": "<p>Text.</p>"})
    assert chosen({"book.epub": book}) == [("unsupported_format", "book.epub")]


DELETIONS = '<DeleteCitation><PMID Version="1">7</PMID><PMID>8</PMID></DeleteCitation>'


@pytest.mark.parametrize("count", [0, 1, 3])
def test_pubmeds_deletions_withdraw_the_ids_that_its_records_get(count):
    with_doi = "<ELocationID EIdType='doi'>10.5555/p</ELocationID>"
    records = "".join(pubmed(7 + number, with_doi) for number in range(count))
    update = gzip.compress(f"<PubmedArticleSet>{records}{DELETIONS}</PubmedArticleSet>".encode())
    events = [event for _, event in read_upload(io.BytesIO(update), publisher="P")]
    assert [event.article_id for event in events[:-2]] == ["7", "8", "9"][:count]
    assert events[-2:] == [Event(pmid, publisher="P", deleted=True) for pmid in "78"]


def test_deletions_inside_one_event_are_not_passed_over():
    with pytest.raises(Refusal, match="withdrawals"):
        read_article(f"<PubmedArticleSet>{pubmed(1)}{DELETIONS}</PubmedArticleSet>")


def test_an_upload_takes_its_labels():
    package = io.BytesIO(zipped({"a.xml": XML, "a.pdf": paper()}))
    [(_, event)] = read_upload(package, publisher="P", article_id="MS-1", revision="2")
    assert event == Event("MS-1", XML, publisher="P", revision="2")
    with pytest.raises(UsageError, match="several"):
        next(read_upload(io.BytesIO(zipped({"a.xml": XML, "b.txt": FUNDED})), article_id="MS-1"))


@pytest.mark.parametrize("save", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_an_upload_of_events_speaks_for_no_other_publisher_and_reads_no_file(save):
    rows = [{"article_id": "a", "content": "Text.", "publisher": "Q"}, {"article_id": "b", "content_path": "q/b.xml"}]
    found = read_upload(io.BytesIO(save("\n".join(map(json.dumps, rows)))), publisher="P")
    (_, event), (origin, refusal) = found
    assert (event, origin, refusal.reason) == (Event("a", "Text.", publisher="P"), "upload:2", "bad_content_path")
