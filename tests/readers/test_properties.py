"""Seeded property tests. Above all: skipping by a scanner changes nothing that the pipeline reads."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grantline.errors import Refusal
from grantline.pipeline import scanner
from grantline.readers import Scanner, read_article
from tests.readers.documents import FILLER, STATEMENT, blocks, html, jats, of_every_format

SCANNER = Scanner([r"(?i)\bgrants?\b|paid\s+by", "грант", r"(?i)f\xc3\xb6rdert", r"(?i)\b(under|by)\s+contract"])
PADDING = f"<sec><p>{FILLER * 30}</p></sec>"
seeded = settings(
    derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck)
)


def what_matters(article):
    always = ("funding", "acknowledgments")
    kept = [b for b in article.blocks if b.zone in always or (b.zone != "references" and SCANNER.matches(b.text))]
    return kept, article.awards, article.warnings


TEXTS = st.sampled_from(
    [
        FILLER,
        STATEMENT,
        f"{FILLER} paid\n <italic>by</italic> them",
        f"{FILLER} paid&nbsp;by them",
        f"{FILLER} &#x00433;&#x00440;&#x00430;&#x0043d;&#x00442;",
        f"{FILLER} gef&ouml;rdert",
        f"<bold>Funding:</bold> {FILLER}",
        f"{FILLER} <award-id>123456</award-id>",
        f"{FILLER}<!-- </p></sec> --><![CDATA[ <p> ]]>",
        "Funding",
        "Competing interests",
        "References",
    ]
)
HEADINGS = st.sampled_from(["Methods", "Funding", "A<sc>cknowledgments</sc>", "Danksagung", "Disclosure", "References"])
LEAVES = st.one_of(
    TEXTS.map("<p>{}</p>".format),
    st.just("<p id='a'/>"),
    st.lists(st.tuples(TEXTS, TEXTS), max_size=3).map(
        lambda rows: (
            "<table><tbody>"
            + "".join(f"<tr><td><p>{a}</p></td><td>{b}</td></tr>" for a, b in rows)
            + "</tbody></table>"
        )
    ),
    TEXTS.map("<ref-list><ref><mixed-citation>{}</mixed-citation></ref></ref-list>".format),
)
CONTAINERS = st.sampled_from(
    [
        *("sec", "sec sec-type='funding'", "ack", "fn", "notes", "fig", "list", "p", "boxed-text", "ref-list"),
        *("funding-group", "author-notes", "custom-meta", "glossary", "def-list"),
    ]
)


def contain(tag, heading, children):
    return f"<{tag}>{f'<title>{heading}</title>' if heading else ''}{''.join(children)}</{tag.split()[0]}>"


MARKUP = st.recursive(
    LEAVES,
    lambda inner: st.builds(contain, CONTAINERS, st.none() | HEADINGS, st.lists(inner, max_size=4)),
    max_leaves=12,
)


@seeded
@given(st.lists(MARKUP, max_size=3), MARKUP)
def test_skipping_changes_nothing_that_matters(body, back):
    content = jats(body=PADDING + "".join(body), back=back)
    assert what_matters(read_article(content, scanner=SCANNER)) == what_matters(read_article(content))


@pytest.mark.parametrize("space", [" ", "\n  ", "\u00a0", "&#160;", " <italic/>", "<italic/> ", "&nbsp; "])
def test_a_cue_that_starts_with_a_common_word_is_found_across_any_space(space):
    content = jats(body=f"{PADDING}<sec><p>{FILLER} By{space}contract</p></sec><sec><p>{FILLER} to contract</p></sec>")
    assert blocks(content, SCANNER) == [("body", f"{FILLER.strip()} By contract")]


@pytest.mark.parametrize(
    ("markup", "zone"),
    [
        ("<sec><title><bold>F</bold>unding</title>{}</sec>", "funding"),
        ("<sec><title>&#65;cknowledgments</title>{}</sec>", "acknowledgments"),
        ("<def-list><def-item><term>Thanks</term><def>{}</def></def-item></def-list>", "acknowledgments"),
        ("<custom-meta><meta-name>funding-source</meta-name><meta-value>{}</meta-value></custom-meta>", "funding"),
    ],
)
def test_text_without_a_cue_stays_under_a_heading_that_gives_credit(markup, zone):
    content = jats(body=PADDING, back=markup.format(f"<p>{FILLER}</p>"))
    assert blocks(content, SCANNER) == [(zone, FILLER.strip())]


@pytest.mark.parametrize(
    "sentence",
    [
        "Dr Lark holds K23\u00a0HL144712.",
        "Dr Lark holds K23 HL&#x000a0;144712.",
        "Dr Lark holds <bold>K23</bold>\n  HL144712.",
        "Support for <italic>in vivo</italic> work was provided by NHLBI (HL144712).",
        "Its number is NCT\u00a001447120.",
    ],
)
def test_a_cue_is_found_across_the_spaces_and_tags_that_its_classes_stand_for(sentence):
    content = jats(body=f"{PADDING}<sec><p>{FILLER} {sentence}</p></sec>")
    assert any("14471" in block.text for block in read_article(content, None, scanner()).blocks)


def test_skipping_resumes_after_a_funding_group():
    meta = f"<funding-group><funding-statement>None.</funding-statement></funding-group><abstract>{PADDING}</abstract>"
    assert blocks(jats(meta=meta, body=PADDING), SCANNER) == [("funding", "None.")]


def test_skipping_does_skip():
    rows = f"<table><tr><td>1</td></tr><tr><td>{STATEMENT}</td></tr><tr><td>2</td></tr></table>"
    content = jats(
        meta="<article-id pub-id-type='pmid'>7</article-id>", body=f"{PADDING}<sec><p>{FILLER}</p>{rows}</sec>"
    )
    assert blocks(content, SCANNER) == [("body", STATEMENT)]
    assert read_article(content, scanner=SCANNER).metadata().pmid == "7"


def test_skipping_hides_no_truncation():
    with pytest.raises(Refusal, match="cut short"):
        read_article(jats(body=PADDING).removesuffix("</article>"), scanner=SCANNER)


def test_a_scanner_can_be_shared_between_threads():
    content = jats(body=f"{PADDING}<p>{STATEMENT}</p>" * 20)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: blocks(content, SCANNER), range(40))) == [[("body", STATEMENT)] * 20] * 40


@seeded
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), st.integers(0, 20))
def test_a_style_changes_no_text(word, cut):
    for wrap, tag in ((lambda text: jats(body=text), "italic"), (html, "i")):
        content = wrap(f"<p>See {escape(word[:cut])}<{tag}>{escape(word[cut:])}</{tag}> here</p>")
        assert blocks(content) == [("body", unicodedata.normalize("NFC", f"See {word} here"))]


@pytest.mark.parametrize("name", list(of_every_format()))
@settings(seeded, max_examples=60)
@given(data=st.data())
def test_damage_gives_an_article_or_a_refusal(name, data):
    content = of_every_format()[name]
    start = data.draw(st.integers(0, len(content)))
    damaged = content[:start] + data.draw(st.binary(max_size=8)) + content[start + data.draw(st.integers(0, 40)) :]
    with suppress(Refusal):
        article = read_article(damaged, scanner=SCANNER)
        assert all(
            block.text and block.text == block.text.strip() and "\0" not in block.text for block in article.blocks
        )
        assert isinstance(article.metadata().title, str)
