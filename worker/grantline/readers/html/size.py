"""Refuses, before parsing, a page on which the HTML5 algorithm would take quadratic time or memory."""

import re
from functools import cache

from grantline.readers import limits
from grantline.readers.html.landmarks import tags
from grantline.readers.scan import INDEX_BITS, INDEX_MASK, MOST_MATCHES, PatternSet

_TAG = re.compile(r"<(/?)([a-z][\w:-]*+)")
_NEED_NO_END_TAG = tags("area base br col dd dt embed hr img input li link meta option p param source td th tr wbr")
# The parser opens these anew in every later paragraph, for as long as they are not closed.
_FORMATTING = sorted(tags("b big code em font i s small strike strong tt u"))
_ATTRIBUTE = rb"""[\s/]*+[^\s<>=/]++(?>\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
_CROWDED_TAG = re.compile(rb"<[A-Za-z][^\s<>/]*+(?:%b){%d}" % (_ATTRIBUTE, limits.MAX_ATTRIBUTES + 1))
_SHORTEST_CROWDED_TAG = 2 * limits.MAX_ATTRIBUTES
# So few are parsed quickly however they nest, and the walker then applies the exact limit.
_FEW_TAGS = 20_000
_FEW_UNCLOSED = 64
# The estimate runs high on sloppy pages.
_MOST_OPEN_TAGS = 4 * limits.MAX_NESTING
_QUOTED_BRACKET = 2 * len(_FORMATTING)


@cache
def _patterns() -> PatternSet:
    """Each formatting tag's start and end in turn, and then a `<` in an attribute's value."""
    formatting = [rf"(?i)<{slash}{name}[\s/>]" for name in _FORMATTING for slash in ("", "/")]
    return PatternSet([*formatting, r"""=\s*(?:"[^"<]*<|'[^'<]*<)"""])


def check_size(data: bytes) -> None:
    count = data.count(b"<")
    limits.check(count, limits.MAX_TAGS, "tags")
    hits = _patterns().hits(data)
    if hits is None:
        raise limits.over_limit("formatting tags", MOST_MATCHES)
    _check_attributes(data, [hit >> INDEX_BITS for hit in hits if hit & INDEX_MASK == _QUOTED_BRACKET])
    _check_formatting(hits, count)
    if count > _FEW_TAGS:
        _check_nesting(data)


def _check_attributes(data: bytes, quoted_brackets: list[int]) -> None:
    """A crowded tag is long, so it either holds a `<` or has none for a long way."""
    searched = 0
    for end in sorted([*quoted_brackets, *range(1, len(data), _SHORTEST_CROWDED_TAG // 2)]):
        start = data.rfind(b"<", searched, end - 1)
        if start >= 0 and _CROWDED_TAG.match(data, start):
            raise limits.over_limit("attributes in one tag", limits.MAX_ATTRIBUTES)
        searched = end - 1


def _check_formatting(hits: list[int], count: int) -> None:
    unclosed = [0] * len(_FORMATTING)
    for hit in hits:
        index = hit & INDEX_MASK
        name = index // 2
        if index % 2:  # an end tag
            unclosed[name] = max(0, unclosed[name] - 1)
        elif index != _QUOTED_BRACKET:
            unclosed[name] += 1
            if unclosed[name] > _FEW_UNCLOSED and sum(unclosed) * count > limits.MAX_TAGS:
                raise limits.over_limit("tags, once unclosed formatting is carried on", limits.MAX_TAGS)


def _check_nesting(data: bytes) -> None:
    opened: list[str] = []
    for tag in _TAG.finditer(data.lower().decode("latin-1")):
        closing, name = tag.groups()
        if not closing and name not in _NEED_NO_END_TAG:
            opened.append(name)
            if len(opened) > _MOST_OPEN_TAGS:
                raise limits.over_limit("levels of nesting", limits.MAX_NESTING)
        elif closing and name in opened:
            while opened.pop() != name:
                pass
