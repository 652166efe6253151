"""Mends what publishers get wrong in XML. libxml2's own recovery drops text without saying so."""

import re
from collections import Counter
from html.entities import html5

from grantline.errors import Reason, Refusal
from grantline.readers import limits

_PREDEFINED = (b"amp", b"lt", b"gt", b"quot", b"apos")
_REFERENCE = re.compile(rb"&([A-Za-z_][\w.-]{0,63});")
_INTERNAL_ENTITY = re.compile(rb"""<!ENTITY\s++([\w.-]++)\s++(?:"([^"]*+)"|'([^']*+)')""")
_DEEPEST_ENTITY = 16
_BYTES_PER_EXPANSION = 16  # So that empty entities count too.

_CONTROLS_TO_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)
_AMPERSAND = re.compile(rb"&(?:#(\d{1,7});|#x([0-9A-Fa-f]{1,6});|(?!(?:amp|lt|gt|quot|apos);))")
_MARKUP = re.compile(
    rb"""<!--.*?(?:-->|\Z) | <\?[^<>]*+> | <!DOCTYPE[^<>]*+> | <!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)
    | <(?P<end>/)?(?P<name>[A-Za-z_][\w.-]*+(?::[A-Za-z_][\w.-]*+)?)(?P<attributes>(?:\s[^<>]*+)?/?)>
    | (?P<stray>[<>])""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(rb"""(?<![\w.:-])([A-Za-z_][\w.:-]*+)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'/]++))""")


def _declared_entities(prolog: bytes) -> dict[bytes, bytes]:
    return {name: double or single for name, double, single in _INTERNAL_ENTITY.findall(prolog)}


def expand_entities(markup: bytes, prolog: bytes, warnings: list[str]) -> bytes:
    """Writes out the entities that the document declares itself and those of the standard sets."""
    limits.check(sum(map(markup.count, b"<>&")), limits.MAX_MARKS_TO_MEND, "marks (<, >, &) in XML that needs mending")
    declared = _declared_entities(prolog)
    unknown: set[str] = set()
    expanded_bytes = 0

    def expand(text: bytes, depth: int) -> bytes:
        limits.check(depth, _DEEPEST_ENTITY, "levels of entities within entities")
        return _REFERENCE.sub(lambda reference: value_of(reference[1], depth), text)

    def value_of(name: bytes, depth: int) -> bytes:
        nonlocal expanded_bytes
        if name in _PREDEFINED:
            return b"&%b;" % name
        if name in declared:
            expanded_bytes += len(name) + len(declared[name]) + _BYTES_PER_EXPANSION
            limits.check(expanded_bytes, limits.MAX_ENTITY_BYTES, "bytes of expanded entities")
            return expand(declared[name], depth + 1)
        if (characters := html5.get(f"{name.decode()};")) is None:
            unknown.add(name.decode())
        return b"".join(b"&#%d;" % ord(character) for character in characters or "\ufffd")

    markup = expand(markup, 0)
    if unknown:
        warnings.append(f"entities defined outside the document were not loaded: {', '.join(sorted(unknown)[:5])}")
    return markup


def mend(markup: bytes, root_name: str) -> bytes:
    """Escapes stray characters, closes elements left open and drops end tags that close nothing.

    The result has a root of its own, which also holds whatever followed the document's.
    """
    tags = _TagBalancer()
    markup = markup.translate(_CONTROLS_TO_SPACES).replace("\ufffe".encode(), b"").replace("\uffff".encode(), b"")
    markup = _MARKUP.sub(tags.rewrite, _AMPERSAND.sub(_mend_ampersand, markup))
    if not tags.has_closed_root or root_name.encode() in tags.open:
        inside = tags.open[-1].decode() if tags.open else root_name
        raise Refusal(Reason.MALFORMED, f"the XML is cut short: it ends inside <{inside[:60]}>")
    return b"<mended>" + markup + b"".join(b"</%b>" % name for name in reversed(tags.open)) + b"</mended>"


def _mend_ampersand(match: re.Match[bytes]) -> bytes:
    if not match.lastindex:
        return b"&amp;"
    code = int(match[1]) if match[1] else int(match[2], 16)
    return match[0] if 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0xFFFF < code <= 0x10FFFF else b" "


def _escape(text: bytes) -> bytes:
    return text.replace(b"<", b"&lt;").replace(b">", b"&gt;").replace(b'"', b"&quot;")


class _TagBalancer:
    """Closes the tags that were left open, and drops end tags that close nothing."""

    def __init__(self) -> None:
        self.open: list[bytes] = []
        self.has_closed_root = False
        self._open_count: Counter[bytes] = Counter()

    def rewrite(self, match: re.Match[bytes]) -> bytes:
        name = match["name"]
        if name is None:
            return _escape(match["cdata"] or match["stray"] or b"")
        if match["end"]:
            return self._close(name)
        values = {key: b"".join(value) for key, *value in _ATTRIBUTE.findall(match["attributes"])}
        tag = b"<" + name + b"".join(b' %b="%b"' % (key, _escape(value)) for key, value in values.items())
        if match["attributes"].endswith(b"/"):
            return tag + b"/>"
        self.open.append(name)
        self._open_count[name] += 1
        limits.check(len(self.open), limits.MAX_NESTING, "levels of nesting")
        return tag + b">"

    def _close(self, name: bytes) -> bytes:
        closed: list[bytes] = []
        while self._open_count[name] and name not in closed[-1:]:
            closed.append(self.open.pop())
            self._open_count[closed[-1]] -= 1
        self.has_closed_root |= bool(closed) and not self.open
        return b"".join(b"</%b>" % each for each in closed)
