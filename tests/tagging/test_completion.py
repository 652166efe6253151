import codecs

import pytest
from lxml import etree

from grantline.errors import Reason, Refusal
from grantline.events import Event
from grantline.readers import read_article
from grantline.readers.xml.parse import parse
from tests.exports.records import GROWN, MIXED, ODD, accepted, funder, grant, person, record
from tests.scoring.exports.tagging import faults, is_kept, nlm_dtd, outside_funding
from tests.scoring.exports.validate import fetched
from tests.tagging.articles import DFG, JATS_11, WELLCOME, article, award_id, doctype, funding, pipeline, source, tagger

NUMBER = "209999/Z/17/Z"
ANSWER = record(grant(NUMBER, WELLCOME, recipients=[person("A.L.", "Lindqvist", "Ada")]))
VERSIONS = {
    "Journal Archiving and Interchange DTD v2.3 20070202": lambda: nlm_dtd("archivearticle.dtd"),
    "Journal Publishing DTD v3.0 20080202": lambda: etree.DTD(fetched("nlm-3.0/journalpublishing3.dtd")),
    "JATS (Z39.96) Journal Publishing DTD v1.0": lambda: etree.DTD(fetched("jats-1.0/JATS-journalpublishing1.dtd")),
    "JATS (Z39.96) Journal Publishing DTD v1.1": lambda: etree.DTD(fetched("jats/JATS-journalpublishing1.dtd")),
    "JATS (Z39.96) Archiving DTD v1.3": lambda: etree.DTD(fetched("medline/JATS-archivearticle1-3-mathml3.dtd")),
}


def tag(content, answer=ANSWER):
    """Also holds the result to what is promised of every file."""
    content = content.encode() if isinstance(content, str) else content
    tagged = tagger(answer).tag(content, "a").content
    assert outside_funding(tagged) == outside_funding(content)
    assert is_kept(content, tagged)
    assert tagger(answer).tag(tagged, "a").content == tagged
    return tagged


def groups(content):
    return [group.xpath(".//*[not(*)]/text()") for group in parse(content, []).iter("{*}award-group")]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_valid_file_stays_valid_in_its_own_version_and_its_tags_read_back(version):
    dtd = VERSIONS[version]()
    old = "v2.3" in version
    sparse = f"<contract-sponsor>{DFG['name']}</contract-sponsor>"
    sparse = sparse if old else funding(f"<funding-source>{DFG['name']}</funding-source>", award_id("EX-19 A"))
    for existing in ("", sparse):
        content = article(existing, prolog=doctype(version)).encode()
        tagged = tag(content, GROWN)
        assert not faults(content, dtd)
        assert not faults(tagged, dtd)
        pairs = {(each.award_id, each.funder_name) for each in read_article(tagged).awards}
        assert pairs >= {("EX-19 A", "Example Trust"), ("EX-19 A", "Example Council"), (None, "Sure Fund")}
        assert tagged.count(b"10.13039/999999998") == 1
        assert (DFG["fundref"].encode() in tagged) == bool(existing)
    assert (b'award-id-type="doi"' in tagged) == ("v1.3" in version)


@pytest.mark.parametrize(
    ("prolog", "attributes", "mark"),
    [
        ("", "", b'institution-id-type="doi">'),
        ("", ' dtd-version="1.2"', b"vocab="),
        ("", ' dtd-version="3.0"', b"<funding-source xmlns:xlink"),
        ("", ' xmlns="https://jats.nlm.nih.gov/ns/archiving/1.2/"', b"vocab="),
        ('<!DOCTYPE article SYSTEM "journalpublishing.dtd">', "", b"<contract-num"),
        (JATS_11, ' dtd-version="1.3"', b'institution-id-type="doi">'),
    ],
)
def test_the_version_is_told_from_what_the_file_declares(prolog, attributes, mark):
    assert mark in tag(article(prolog=prolog).replace("<article>", f"<article{attributes}>"))


def test_the_model_gives_the_answer_where_none_is_given():
    [[name, fundref, *_, number]] = groups(tag(article(), answer=None))
    assert (name, fundref, number) == (WELLCOME["name"], WELLCOME["fundref"], NUMBER)


def test_only_what_is_accepted_is_tagged():
    assert [group[-1] for group in groups(tag(article(), MIXED))] == ["5R01GM123456-02", "0042", "0043", "R-1", "N-1"]
    assert tag(article(), record(funders=[funder("Doubtful")])) == article().encode()


@pytest.mark.parametrize(
    "existing",
    [
        funding(source("Wellcome Trust") + award_id(NUMBER)),
        funding(f"<funding-source>Wellcome Trust</funding-source>{award_id(NUMBER)}"),
        funding("<funding-source><institution>Wellcome Trust</institution></funding-source>"),
        funding(award_id(NUMBER)),
        "<funding-group><funding-statement>See below.</funding-statement></funding-group>",
        "<support-group><funding-group></funding-group></support-group>",
    ],
)
def test_the_publishers_group_is_completed_and_not_doubled(existing):
    tagged = tag(article(existing))
    [texts] = groups(tagged)
    assert [text for text in texts if "ror.org" not in text] == [
        "Wellcome Trust",
        WELLCOME["fundref"],
        NUMBER,
        "Lindqvist",
        "Ada",
    ]
    assert len(list(parse(tagged, []).iter("funding-group"))) == 1


def test_an_empty_element_is_opened():
    tagged = tagger(ANSWER).tag(article("<funding-group />").encode(), "a").content
    assert b"<funding-group ><award-group>" in tagged
    assert len(groups(tagged)) == 1


@pytest.mark.parametrize("spelling", ["WT 209999-Z-17-Z", "209999", f"Grants 111111 and {NUMBER}"])
def test_a_number_in_another_spelling_is_not_added_again(spelling):
    assert len(groups(tag(article(funding(source("Wellcome Trust") + award_id(spelling)))))) == 1


def test_the_name_of_a_parent_gets_the_parents_id():
    institute = funder("National Cancer Institute", "10.13039/100000054") | {"as_written": "NIH"}
    tagged = tag(article(funding(source("NIH") + award_id("X 1234"))), record(grant("X 1234", institute)))
    assert groups(tagged)[0][:2] == ["NIH", "10.13039/100000002"]


def test_a_funder_that_the_answer_leaves_without_an_id_gets_none_from_its_name():
    namesake = funder(DFG["name"], None) | {"ror": None}
    assert groups(tag(article(""), record(grant("X 1234", namesake)))) == [[DFG["name"], "X 1234"]]


def test_another_persons_group_does_not_get_the_number():
    held = source("Wellcome Trust") + "<principal-award-recipient>Bo Okoro</principal-award-recipient>"
    assert [NUMBER in group for group in groups(tag(article(funding(held))))] == [False, True]


def test_a_tag_that_contradicts_the_text_is_reported_and_stays():
    content = article(funding(source(DFG["name"], DFG["fundref"]) + award_id(NUMBER))).encode()
    tagged = tagger(ANSWER).tag(content, "a")
    assert tagged.content == content
    assert [finding.kind for finding in tagged.reports[0].findings] == ["other-funder"]


def test_new_markup_follows_the_files_line_ends_and_indent():
    existing = "\n      <funding-group>\n        <funding-statement>Paid.</funding-statement>\n      </funding-group>"
    tagged = tag(article(existing).replace("\n", "\r\n"))
    assert b"<funding-group>\r\n        <award-group>\r\n          <funding-source" in tagged
    assert tagged.count(b"\n") == tagged.count(b"\r\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "iso-8859-1", "ascii", "shift_jis", "utf-16"])
def test_the_encoding_stays_and_holds_any_name(encoding):
    declared = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    text = article(prolog=declared).replace("Moss", "Mössä 表")
    content = text.encode(encoding, "xmlcharrefreplace")
    tagged = tagger(record(funders=[accepted(funder("Fundação 基金"))])).tag(content, "a").content
    assert read_article(tagged).awards[0].funder_name == "Fundação 基金"
    assert outside_funding(codecs.decode(tagged, encoding).encode()) == outside_funding(
        content.decode(encoding).encode()
    )
    assert tagged[:3] == content[:3]


def test_each_article_of_a_set_is_tagged_in_its_own_prefix_and_sub_articles_are_not():
    review = "<sub-article><front><article-meta/></front></sub-article></article>"
    plain = article(prolog="").replace("</article>", review)
    prefixed = article(prolog="").replace("<", "<j:").replace("<j:/", "</j:").replace("<j:!", "<!")
    tagged = tag(f'<set xmlns:j="urn:j">{plain}{prefixed}</set>')
    assert len(groups(tagged)) == 2
    assert b"<j:award-id>" in tagged
    assert b"<article-meta/>" in tagged


def test_text_stays_text():
    [texts] = groups(tag(article(), ODD))
    assert "<b>&" in texts[0]


def test_a_fault_below_the_front_matter_does_no_harm():
    assert len(groups(tag(article().replace("Moss grows.", "R&D < 3")))) == 1


@pytest.mark.parametrize(
    ("content", "reason", "message"),
    [
        ("Plain text.", Reason.UNSUPPORTED_FORMAT, "no JATS"),
        (article().replace("&#38;", "&"), Reason.MALFORMED, "not well-formed at line 7"),
        (article("&more;", prolog='<!DOCTYPE article [<!ENTITY more "<volume/>">]>'), Reason.MALFORMED, "an entity"),
    ],
)
def test_what_cannot_be_tagged_safely_is_refused(content, reason, message):
    with pytest.raises(Refusal, match=message) as refusal:
        tag(content)
    assert refusal.value.reason is reason


def test_a_file_that_uses_markup_of_a_later_version_gains_no_further_fault():
    version = "JATS (Z39.96) Journal Publishing DTD v1.0"
    content = article(funding(source(WELLCOME["name"]) + award_id(NUMBER)), prolog=doctype(version)).encode()
    tagged, dtd = tag(content), VERSIONS[version]()
    assert read_article(tagged).awards[0].funder_id.endswith(WELLCOME["fundref"])
    assert faults(tagged, dtd) == faults(content, dtd) != {}


def test_a_tag_that_only_repeats_the_texts_name_lends_it_no_id():
    name = "National Science Foundation"
    text = f"This work was funded by the {name} of Tuvalu."
    untagged, tagged = (
        pipeline().process(Event("a", article(tags, text))).require_record()["funders"]
        for tags in ("", funding(source(name)))
    )
    assert [each["fundref"] for each in tagged] == [each["fundref"] for each in untagged] == [None]
