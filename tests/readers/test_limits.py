import pytest

from grantline.errors import Reason, Refusal
from grantline.readers import limits, read_article
from tests.readers.documents import html, jats, zipped

NESTED_ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))

OVER_LIMIT = {
    "bytes of text": lambda: "a" * (limits.MAX_TEXT_BYTES + 1),
    "tags": lambda: jats(body="<p/>" * limits.MAX_TAGS),
    "lines": lambda: "a\n" * (limits.MAX_LINES + 1),
    "levels of nesting": lambda: jats(body="<sec>" * 300 + "</sec>" * 300),
    "256 levels": lambda: html("<div>" * 300),
    "more than 256": lambda: html("<div>" * 100_000),
    "entities": lambda: f'<!DOCTYPE article [<!ENTITY e0 "a">{NESTED_ENTITIES}]>' + jats(body="&e9;"),
    "entities within": lambda: '<!DOCTYPE article [<!ENTITY a "&a;">]>' + jats(body="&a;"),
    "unpacked": lambda: zipped({"word/document.xml": b" " * (limits.MAX_TEXT_BYTES + 1)}),
    "paragraphs": lambda: jats(body="<p>a</p>" * (limits.MAX_BLOCKS + 1)),
    "table rows": lambda: html("<table>" + "<tr><td>a" * (limits.MAX_BLOCKS + 1)),
    "10 MB": lambda: jats(body=f"<p>{'a' * 11_000_000}</p>"),
}


@pytest.mark.parametrize("cause", OVER_LIMIT)
def test_the_refusal_names_the_limit(cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read_article(OVER_LIMIT[cause]())
    assert refusal.value.reason is Reason.OVER_LIMIT


@pytest.mark.parametrize("wrap", [lambda text: jats(body=text.replace("div", "sec")), html])
def test_nesting_within_the_limit_is_read(wrap):
    assert read_article(wrap("<div>" * 250 + "Deep." + "</div>" * 250)).blocks == [("Deep.", "body")]
