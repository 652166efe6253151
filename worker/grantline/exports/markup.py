"""The envelope around the XML deposits. No owner has one for funding alone, so each fragment gets a <record>."""

import re
from collections.abc import Callable, Iterable

from lxml import etree

from grantline.exports.target import Target, held_back
from grantline.records import Record

Element = etree._Element

# XML cannot hold these even as character references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    return _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)


def child(parent: Element, tag: str, text: str | None = None, attributes: dict[str, str] | None = None) -> Element:
    element = etree.SubElement(parent, tag, attributes)
    element.text = text and legal(text)
    return element


def xml_deposit(fragments: Callable[[Record], Iterable[Element]]) -> Target:
    def render(record: Record) -> str:
        entry = etree.Element(
            "record", {"article-id": legal(record["article_id"]), "held-back": str(held_back(record))}
        )
        entry.extend(fragments(record))
        return etree.tostring(entry, encoding="unicode", pretty_print=True)

    return Target('<?xml version="1.0" encoding="UTF-8"?>\n<records>\n', render, "</records>\n", is_deposit=True)
