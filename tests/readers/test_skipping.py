"""Skipping changes no record, however an article is marked up."""

import random
from dataclasses import replace

import pytest

from grantline.events import Event
from grantline.loading import load_pipeline
from grantline.pipeline import Settings, scanner
from grantline.readers import read_article
from tests.readers.documents import FILLER, html, jats

# Each has a single cue, so that hiding it would lose the sentence.
CUED = [
    "The work was funded under 44712-B.",
    "The study was supported in part by the Lark Fund (44712).",
    "Support for this, as ever, was provided by NHLBI (HL144712).",
    "It ran under contract 44-712-9.",
    "Dr Lark holds K23 HL144712.",
    "We used DE-AC02-05CH44712 and EP/K044712/1.",
    "Die Arbeit wurde gefördert (44712).",
    "Работа получила грант 19-04-44712.",
    "本研究获基金 81944712。",
    "The trial is registered as NCT01447120.",
    "Reads were deposited in GEO as GSE44712.",
]
UNCUED = ["Lark Society, 44712-C.", FILLER, "References", "Methods", "Competing interests"]
HEADINGS = [
    "Funding",
    "Support",
    "Sources of support",
    "Acknowledgments",
    "Danksagung",
    "Disclosures",
    "References",
    "Cells",
]

# What may be put around any stretch of text, and what may be put between any two characters.
AROUND = [
    *("<italic>{}</italic>", "<bold><sc>{}</sc></bold>", "<sub>{}</sub>", "<sup>{}</sup>", "<![CDATA[{}]]>"),
    *('<styled-content style="a > b">{}</styled-content>', '<named-content content-type="X">{}</named-content>'),
]
BETWEEN = [
    *(
        "<italic/>",
        "<bold></bold>",
        "<?page-break 7?>",
        "<?x <p> ?>",
        "<!-- A > b. -->",
        "<!-- </p><p> -->",
        "<break/>",
    ),
    *("\u00ad", "&#8203;", "&shy;", "<sup>1</sup>", '<sup><xref rid="B1">a</xref>,<xref>2</xref></sup>'),
    *("<inline-formula><tex-math><![CDATA[X.Y]]></tex-math></inline-formula>", f"<fn><p>{FILLER}</p></fn>"),
]
AROUND_IN_HTML = [
    *("<i>{}</i>", "<b><span>{}</span></b>", "<sup>{}</sup>", '<a href="#a>b">{}</a>', '<span class="one">{}</span>'),
    *("<span class='sr-only'>{}</span>", "<em>{}"),
]
BETWEEN_IN_HTML = [
    *("<i></i>", "<wbr>", "<br>", "<!-- </p><p> -->", "</b>", "</p>", "<img alt='>'>", "<script>a<b</script>"),
    *("\u00ad", "&#8203;", "&shy;", "<sup>1</sup>", "<sup><a>a</a>,<a>2</a></sup>", f"<div class='fn'>{FILLER}</div>"),
]
FAULTS = ["<italic>", "</bold>", "</list>", "</sec>", "<p>", "<a b=c/>", "<a b='' b=''/>", "<x:y/>", "< ", "&", "\x0b"]
SPACES = ["\n      ", "\u00a0", "&#x2009;", "&nbsp;", "  "]
CONTAINERS = [
    *("sec", "sec", "sec sec-type='funding'", "ack", "fn", "notes", "fig", "list", "p", "boxed-text", "ref-list"),
    *("funding-group", "author-notes", "custom-meta", "glossary", "def-list", "term", "title", "disp-quote", "sup"),
]
CONTAINERS_IN_HTML = [
    *("div", "div", "section", "div class='funding'", "div id='ack'", "div class='ref-list'", "ol class='references'"),
    *("ul", "li", "p", "nav", "footer", "figure", "div class='footnotes'", "div class='aff'", "span", "h2"),
]


def marked_up(text, chance, around=AROUND, between=BETWEEN):
    parts = list(text)
    for _ in range(chance.choice([0, 1, 1, 2, 4])):
        at = chance.randrange(len(parts))
        part = parts[at]
        if part == " " and chance.random() < 0.5:
            parts[at] = chance.choice(SPACES)
        elif len(part) == 1 and chance.random() < 0.25:
            parts[at] = chance.choice(["&#{:d};", "&#x{:x};", "&#x{:05X};"]).format(ord(part))
        elif chance.random() < 0.5:
            parts[at] += chance.choice(between)
        else:
            stretch = slice(at, at + chance.randint(1, 6))
            inside = "".join(parts[stretch])
            parts[stretch] = [
                chance.choice([each for each in around if "]]>" not in inside or "[" not in each]).format(inside)
            ]
    return "".join(parts)


def element(chance, depth=0):
    def text():
        return marked_up(chance.choice(CUED if chance.random() < 0.4 else UNCUED), chance)

    kind = chance.random()
    if kind < 0.1:
        rows = "".join(f"<tr><td>{text()}</td><td><p>{text()}</p></td></tr>" for _ in range(chance.randint(0, 3)))
        return f"<table><tbody>{rows}</tbody></table>"
    if kind < 0.15:
        return chance.choice(
            ["<p id='a'/>", "<permissions>A</permissions>", f"<ref-list><ref>{text()}</ref></ref-list>", text()]
        )
    if kind < 0.6 or depth == 3:
        return f"<p>{chance.choice(['', '', '', FILLER, marked_up('Funding: ', chance)])}{text()}</p>"
    tag = chance.choice(CONTAINERS)
    heading = chance.choice(["", "<title>{}</title>", "<p>{}</p>"]).format(marked_up(chance.choice(HEADINGS), chance))
    children = "".join(element(chance, depth + 1) for _ in range(chance.randint(1, 4)))
    return f"<{tag}>{heading}{children}</{tag.split()[0]}>"


def html_element(chance, depth=0):
    def text(texts):
        return marked_up(chance.choice(texts), chance, AROUND_IN_HTML, BETWEEN_IN_HTML)

    kind = chance.random()
    if kind < 0.1:
        return f"<table><tr><td>{text(UNCUED)}<td>{text(CUED)}<tr><td>{text(UNCUED)}</table>"
    if kind < 0.6 or depth == 3:
        tag = chance.choice(["p", "p", "div", "li"])
        return (
            f"<{tag}>{chance.choice(['', FILLER, 'Funding: ', '2019. '])}{text(chance.choice([CUED, UNCUED]))}</{tag}>"
        )
    tag = chance.choice(CONTAINERS_IN_HTML)
    heading = chance.choice(["", "<h2>{}</h2>", "<h3>{}</h3>", "<p>{}</p>", "<b>{}</b><br>"]).format(text(HEADINGS))
    children = "".join(html_element(chance, depth + 1) for _ in range(chance.randint(1, 4)))
    return f"<{tag}>{heading}{children}</{tag.split()[0]}>"


def article(body, back=""):
    return jats(body=f"<sec><p>{FILLER * 30}</p></sec>{body}", back=back)


def random_article(seed):
    chance = random.Random(seed)
    return article(element(chance) + element(chance), element(chance))


def random_page(seed):
    chance = random.Random(seed)
    return html(f"<p>{FILLER * 2}</p>" + "".join(html_element(chance) for _ in range(3)))


@pytest.fixture(scope="module")
def record_of():
    """The record, which must be the same both ways."""
    pipeline = load_pipeline(None, None, Settings())
    whole = replace(pipeline, skipping=False)

    def same_record(content):
        record = pipeline.process(Event("a", content)).require_record()
        assert record == whole.process(Event("a", content)).record, content
        return record

    return same_record


@pytest.mark.parametrize("random_document", [random_article, random_page])
def test_markup_inserted_at_random_changes_no_record(record_of, random_document):
    contents = [random_document(seed) for seed in range(200)]
    assert sum(bool(record_of(content)["grants"]) for content in contents) > 60
    assert (
        sum(FILLER + FILLER.strip() not in str(read_article(each, None, scanner()).blocks) for each in contents) > 160
    )


def what_matters(content, cues):
    blocks = [block for block in read_article(content, None, cues).blocks if block.zone != "references"]
    return [block for block in blocks if block.zone in ("funding", "acknowledgments") or scanner().matches(block.text)]


@pytest.mark.parametrize("sentence", CUED)
def test_no_markup_in_a_sentence_hides_its_cue(sentence):
    chance = random.Random(sentence)
    content = article("".join(f"<sec><p>{FILLER}{marked_up(sentence, chance)}</p></sec>" for _ in range(400)))
    assert what_matters(content, scanner()) == what_matters(content, None) != []


@pytest.mark.parametrize(
    "word",
    [
        "fun<italic/>ded",
        "fun<?page-break 7?>ded",
        "&#102;unded",
        "<sc>f</sc>unded",
        "fun<sup>ded</sup>",
        "<sup>fu</sup>nded",
    ],
)
def test_a_cue_with_markup_inside_it_gives_its_grant(record_of, word):
    record = record_of(article(f"<sec><p>{FILLER}It was {word} by the Lark Society (no. 447120).</p></sec>"))
    assert [grant["number"] for grant in record["grants"]] == ["447120"]


@pytest.mark.parametrize("heading", ["<title><term>Fund</term></title>", "<p>Funding" + " " * 300 + "</p>"])
def test_a_heading_of_any_shape_keeps_the_text_under_it(record_of, heading):
    record_of(article(f"<sec>{heading}<p>{FILLER} Lark Society (447120).</p></sec>"))


def test_a_table_with_a_cue_in_its_head_keeps_its_rows():
    content = article("<table><tr><th>Body</th><th>Award</th></tr><tr><td>Lark</td><td>447120</td></tr></table>")
    assert "Lark | 447120" in [block.text for block in read_article(content, None, scanner()).blocks]


@pytest.mark.parametrize("fault", [*FAULTS, "&unheardof;", "<uri xlink:href='a'/>"])
def test_a_fault_in_text_without_a_cue_is_warned_of_all_the_same(record_of, fault):
    assert record_of(article(f"<sec><p>{FILLER}{fault}</p></sec>"))["warnings"]


def test_a_broken_tag_in_text_without_a_cue_still_ends_its_zone(record_of):
    broken = f"<fn-group><sec><p>{FILLER}</fn-group></p></sec><p>{CUED[1]}</p></fn-group>"
    assert [grant["evidence"]["zone"] for grant in record_of(article("", broken))["grants"]] == ["body"]


def test_a_statement_that_is_also_printed_without_its_heading_keeps_its_zone(record_of):
    statement = "<p>With the support of the Lark Society (no. 447120).</p>"
    record = record_of(html(f"{statement}<h2>Acknowledgments</h2>{statement}"))
    assert [each["zone"] for each in record["statements"]] == ["acknowledgments"]
