"""UTF-8 bytes → an lxml tree. The DOCTYPE never reaches the parser, so nothing outside the document can be loaded."""

import re
import threading
from itertools import islice
from typing import TypeAlias

from lxml import etree

from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.xml import repair

Element: TypeAlias = etree._Element

_QUOTED = rb""""[^"]*+"|'[^']*+'"""
_COMMENT = rb"<!--.*?-->"
# Repeated groups are atomic, because before CPython 3.11.5 `(?:…)*+` keeps what its last, failed try has read.
_INTERNAL_SUBSET = rb"\[(?>[^\]\"'<]++|" + _COMMENT + b"|" + _QUOTED + rb"|<(?!!--))*+\]"
_DOCTYPE = rb"<!(?i:DOCTYPE)(?>[^>\[\"']++|" + _QUOTED + b"|" + _INTERNAL_SUBSET + b")*+>"
_PROLOG = re.compile(rb"(?>\s++|\xef\xbb\xbf|<\?[^>]*+>|" + _COMMENT + b"|" + _DOCTYPE + b")*+", re.DOTALL)
_START_TAG = re.compile(rb"<([A-Za-z_][\w.:-]*+)[\s/>]")
_MANY_TAGS = 1_000  # to take out; most articles have fewer, and are spared a second parse


class _NoTree:
    """As a parser's target it takes nothing, so the parser only checks, in a third of the time."""

    def close(self) -> None:
        pass


class _Parsers(threading.local):
    """lxml lets one thread at a time use a parser."""

    def __init__(self) -> None:
        self.strict, self.lenient = (
            etree.XMLParser(
                recover=recover, resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
            )
            for recover in (False, True)
        )
        self.checking = etree.XMLParser(resolve_entities=False, target=_NoTree())  # type: ignore[arg-type]


_parsers = _Parsers()


def find_root(data: bytes) -> tuple[int, str | None]:
    """Where the prolog ends, and the name of the element that starts there, if one does."""
    prolog = _PROLOG.match(data)
    start = prolog.end() if prolog else 0
    tag = _START_TAG.match(data, start)
    return start, tag[1].decode() if tag else None


def local_name(tag: str) -> str:
    # An undeclared prefix survives lenient parsing as "prefix:name".
    return tag.rpartition("}")[2].rpartition(":")[2] if "}" in tag or ":" in tag else tag


def first_child(element: Element, tag: str) -> Element | None:
    """As `element.find(tag)`, without the cost of reading a path."""
    return next(element.iterchildren(tag), None)


def without_tags(root: Element, names: list[str]) -> Element:
    """What they held stays. It changes `root`, and may return another in its place."""
    tags = [f"{{*}}{name}" for name in names]
    are_many = next(islice(root.iter(*tags), _MANY_TAGS, None), None) is not None
    etree.strip_tags(root, *tags)
    # That leaves the text in pieces. lxml would join them in quadratic time, and a parser does in linear time.
    return parse(etree.tostring(root, encoding="utf-8", with_tail=False), []) if are_many else root


def parse_well_formed(markup: bytes) -> Element | None:
    """`markup` starts at the root element."""
    try:
        return etree.fromstring(markup, _parsers.strict)
    except etree.XMLSyntaxError as error:
        _refuse_if_over_limit(error.msg)
        return None


def well_formed_markup(data: bytes, warnings: list[str]) -> bytes | None:
    """A document from its root element on, with its entities written out. None if `parse` would mend or refuse it."""
    start, _ = find_root(data)
    if _is_well_formed(markup := data[start:]):
        return markup
    markup = repair.expand_entities(markup, data[:start], warnings)
    return markup if _is_well_formed(markup) else None


def _is_well_formed(markup: bytes) -> bool:
    try:
        etree.fromstring(markup, _parsers.checking)
    except etree.XMLSyntaxError:
        return False
    return not _parsers.checking.error_log.filter_from_errors()  # Without a tree, an undeclared prefix is only logged.


def parse(data: bytes, warnings: list[str]) -> Element:
    """Mends slightly broken markup, with a warning, but refuses a document that is cut short."""
    limits.check_tags(data)
    start, root_name = find_root(data)
    if root_name is None:
        raise Refusal(Reason.MALFORMED, "the XML has no root element")
    markup, prolog = data[start:], data[:start]
    if (root := parse_well_formed(markup)) is not None:
        return root
    markup = repair.expand_entities(markup, prolog, warnings)
    if (root := parse_well_formed(markup)) is not None:
        return root
    markup = repair.mend(markup, root_name)
    warnings.append("the XML is not well-formed and was mended")
    try:
        root = etree.fromstring(markup, _parsers.lenient)
    except etree.XMLSyntaxError as error:
        raise Refusal(Reason.MALFORMED, f"the XML cannot be mended: {error.msg}") from error
    for entry in _parsers.lenient.error_log:
        _refuse_if_over_limit(entry.message)
        if entry.level_name == "FATAL":  # The parser went on, but may have dropped text.
            raise Refusal(Reason.MALFORMED, f"the XML cannot be mended: {entry.message}")
    return root


def _refuse_if_over_limit(message: str) -> None:
    if "Excessive depth" in message:
        raise limits.over_limit("levels of nesting", limits.MAX_NESTING)
    if "XML_PARSE_HUGE" in message:
        raise Refusal(Reason.OVER_LIMIT, "one text or attribute in the XML is longer than 10 MB, which is the limit")
