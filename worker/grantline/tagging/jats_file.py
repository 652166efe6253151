"""A JATS file as its bytes, and insertions into them.

lxml says what the elements mean but not where they lie, and would respell entities, quotes and white space on writing.
So expat goes over the same bytes for the place of each element in <article-meta>, and new markup is spliced in there.
"""

import codecs
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from lxml import etree

from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.encoding import to_utf8
from grantline.readers.xml.parse import Element, find_root, local_name, parse

_START_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")
_LINE_START = re.compile(rb"\r?\n[ \t]*\Z")
_LONGEST_INDENT = 200
_OTHER_THAN_UTF8 = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-?8["'])""", re.IGNORECASE)
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_META_PATH = ["article", "front", "article-meta"]
_HOLDS_ELEMENTS_ONLY = ("funding-group", "award-group")


@dataclass
class _Span:
    """Where an element lies in the bytes."""

    name: str  # with its prefix
    start: int
    content_start: int  # of <empty/>, at the slash
    content_end: int
    end: int

    @property
    def is_empty_tag(self) -> bool:
        return self.end - self.content_start == len("/>")


class _Edit(NamedTuple):
    """Text that takes the place of some bytes, and mostly of none."""

    start: int
    end: int
    text: str


class _AllFound(Exception):
    """Stops expat, so that a fault further down in the file does no harm."""


def no_jats() -> Refusal:
    return Refusal(Reason.UNSUPPORTED_FORMAT, "it holds no JATS or NLM article")


class JatsFile:
    """One or more JATS articles in a file. Raises a Refusal for anything else."""

    def __init__(self, content: bytes) -> None:
        self._content, self._utf16 = content, _UTF16.get(content[:2])
        if "article-meta".encode(self._utf16 or "ascii") not in content:  # Large data files end here.
            raise no_jats()
        limits.check(len(content), limits.MAX_TEXT_BYTES, "bytes of text")
        utf8 = to_utf8(content, [])
        root_start, root_name = find_root(utf8)
        self.prolog = utf8[:root_start].decode()
        self.metas = list(filter(_is_own_meta, parse(utf8, []).iter("{*}article-meta"))) if root_name else []
        if not self.metas:
            raise no_jats()
        # Markup is ASCII in every other encoding, so only UTF-16 must be recoded, and comes back the same.
        self._data = (
            content.decode(self._utf16, "surrogatepass").encode(errors="surrogatepass") if self._utf16 else content
        )
        is_utf8 = content.removeprefix(codecs.BOM_UTF8) == utf8 and not _OTHER_THAN_UTF8.search(utf8, 0, root_start)
        self._encoding = "utf-8" if is_utf8 or self._utf16 else "ascii"
        self._spans: dict[Element, _Span] = {}
        self._edits: list[_Edit] = []

    def content(self) -> bytes:
        """The file with all that was inserted. What went to one place stands in the order of its coming."""
        if not self._edits:
            return self._content
        pieces: list[bytes] = []
        position = 0
        for edit in sorted(self._edits, key=lambda edit: (edit.start, edit.end)):
            pieces += (self._data[position : edit.start], edit.text.encode(self._encoding, "xmlcharrefreplace"))
            position = edit.end
        data = b"".join([*pieces, self._data[position:]])
        return data.decode(errors="surrogatepass").encode(self._utf16, "surrogatepass") if self._utf16 else data

    def insert(self, parent: Element, additions: Iterable[Element], before: Collection[str] = ()) -> None:
        """Adds children ahead of the first one that has a name in `before`, or else last."""
        children = list(parent)
        place = next((count for count, each in enumerate(children) if local_name(each.tag) in before), len(children))
        line = self._line_start(children[max(place - 1, 0)]) if children else ""
        step = line.removeprefix(self._line_start(parent)).lstrip("\r\n")
        # Elsewhere, new white space would be text, or would lie outside the funding markup.
        lead = line if local_name(parent.tag) in _HOLDS_ELEMENTS_ONLY else ""
        markup = "".join(lead + self._markup(addition, parent, line, step) for addition in additions)
        self._put(self._span(children[place - 1]).end if place else self._opened(parent).content_start, markup)

    def enclose(self, parent: Element, tags: list[str], additions: Iterable[Element]) -> None:
        """Puts all that is in `parent` inside these tags, the outermost first, with more children for that one."""
        span = self._opened(parent)
        outer, *inner = (self._prefix(parent) + tag for tag in tags)
        self._put(span.content_start, "".join(f"<{tag}>" for tag in (outer, *inner)))
        self._put(span.content_end, "".join(f"</{tag}>" for tag in reversed(inner)))
        self._put(span.content_end, "".join(self._markup(each, parent) for each in additions) + f"</{outer}>")

    def add_attribute(self, element: Element, name: str, value: str) -> None:
        span = self._span(element)
        self._put(span.content_start - (not span.is_empty_tag), f" {name}={quoteattr(value)}")

    def _put(self, position: int, text: str) -> None:
        self._edits.append(_Edit(position, position, text))

    def _opened(self, element: Element) -> _Span:
        """The element's span, once <empty/> has become <empty></empty>."""
        span = self._span(element)
        closing = _Edit(span.content_start, span.content_start + 1, f"</{span.name}")
        if span.is_empty_tag and closing not in self._edits:
            self._put(span.content_start, ">")
            self._edits.append(closing)
        return span

    def _markup(self, addition: Element, parent: Element, line: str = "", step: str = "") -> str:
        text = etree.tostring(_laid_out(addition, line, step), encoding="unicode").replace("&#13;\n", "\r\n")
        return re.sub("</?", rf"\g<0>{self._prefix(parent)}", text)

    def _prefix(self, element: Element) -> str:
        return self._span(element).name.removesuffix(local_name(element.tag))

    def _line_start(self, element: Element) -> str:
        """The line break and the indent before an element, if it begins a line."""
        start = self._span(element).start
        found = _LINE_START.search(self._data, max(start - _LONGEST_INDENT, 0), start)
        return found[0].decode() if found else ""

    def _span(self, element: Element) -> _Span:
        if not self._spans:
            elements = [each for meta in self.metas for each in meta.iter()]
            spans = _meta_spans(self._data, len(self.metas))
            if [local_name(each.tag) for each in elements] != [local_name(span.name) for span in spans]:
                raise Refusal(Reason.MALFORMED, "an entity brings markup into <article-meta>; write it out first")
            self._spans = dict(zip(elements, spans, strict=True))
        return self._spans[element]


def _is_own_meta(meta: Element) -> bool:
    """A sub-article may have one too."""
    return [local_name(each.tag) for each in meta.iterancestors()][:2] == ["front", "article"]


def _laid_out(element: Element, line: str, step: str) -> Element:
    if line and element.tag in _HOLDS_ELEMENTS_ONLY:
        element.text = line + step
        for part in element:
            _laid_out(part, line + step, step).tail = line + step
        element[-1].tail = line
    return element


def _meta_spans(data: bytes, metas: int) -> list[_Span]:
    """The span of each element of the first so many <article-meta>s, in the order of the file."""
    offset, _ = find_root(data)  # The DOCTYPE is passed over, so nothing can be loaded or expanded.
    parser = expat.ParserCreate("ISO-8859-1")  # one character a byte
    parser.UseForeignDTD(True)  # Entities then need no declaration.
    path: list[str] = []
    spans: list[_Span] = []
    unclosed: list[_Span] = []

    def on_start(name: str, _: object) -> None:
        path.append(local_name(name))
        if (unclosed or path[-3:] == _META_PATH) and (tag := _START_TAG.match(data, offset + parser.CurrentByteIndex)):
            content_start = tag.end() - len("/>") if tag[0].endswith(b"/>") else tag.end()
            unclosed.append(_Span(name, tag.start(), content_start, content_start, tag.end()))
            spans.append(unclosed[-1])

    def on_end(_: str) -> None:
        nonlocal metas
        path.pop()
        if not unclosed:
            return
        if not (span := unclosed.pop()).is_empty_tag:
            span.content_end = offset + parser.CurrentByteIndex
            span.end = data.index(b">", span.content_end) + 1
        metas -= not unclosed
        if not metas:
            raise _AllFound

    parser.StartElementHandler, parser.EndElementHandler = on_start, on_end
    try:
        parser.Parse(data[offset:], True)
    except _AllFound:
        pass
    except expat.ExpatError as error:
        line = error.lineno + data.count(b"\n", 0, offset)
        detail = f"the front matter is not well-formed at line {line} ({expat.ErrorString(error.code)}); mend it first"
        raise Refusal(Reason.MALFORMED, detail) from error
    return spans
