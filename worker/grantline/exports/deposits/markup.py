"""Writing XML, and the envelope around fragments: no owner has one for them, so each article gets a <record>."""

import re
from collections.abc import Callable, Iterable

from lxml import etree

from grantline.exports.deposits.funding import held_back
from grantline.exports.target import Purpose, Target, is_accepted
from grantline.records import Record

Element = etree._Element

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# XML cannot hold these even as character references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    return _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)


def element(tag: str, text: str | None = None, attributes: dict[str, str] | None = None) -> Element:
    made = etree.Element(tag, attributes)
    made.text = text and legal(text)
    return made


def child(parent: Element, tag: str, text: str | None = None, attributes: dict[str, str] | None = None) -> Element:
    parent.append(made := element(tag, text, attributes))
    return made


def indented(root: Element) -> str:
    return etree.tostring(root, encoding="unicode", pretty_print=True)


def enveloped(fragments: Callable[[Record], Iterable[Element]], has_accessions: bool = False) -> Target:
    def render(record: Record) -> str:
        missing = held_back(record)
        if has_accessions:
            missing += sum(not is_accepted(accession) for accession in record["databanks"])
        entry = element("record", attributes={"article-id": legal(record["article_id"]), "held-back": str(missing)})
        entry.extend(fragments(record))
        return indented(entry)

    return Target(f"{DECLARATION}<records>\n", render, "</records>\n", Purpose.MERGE, has_accessions)
