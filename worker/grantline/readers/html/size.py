"""Refuses, before parsing, a page on which the HTML5 algorithm would take quadratic time or memory."""

import re

from grantline.readers import limits
from grantline.readers.html.landmarks import tags

_TAG = re.compile(r"<(/?)([a-z][\w:-]*+)")
_NEED_NO_END_TAG = tags("area base br col dd dt embed hr img input li link meta option p param source td th tr wbr")
# The parser opens these anew in every later paragraph, for as long as they are not closed.
_FORMATTING = tags("b big code em font i s small strike strong tt u")
_ATTRIBUTE = rb"""[\s/]*+[^\s<>=/]++(?>\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
_CROWDED_TAG = re.compile(rb"<[A-Za-z][^\s<>/]*+(?:%b){%d}" % (_ATTRIBUTE, limits.MAX_ATTRIBUTES + 1))
_FEW_TAGS = 1_000
_FEW_UNCLOSED = 64
# The estimate runs high on sloppy pages. The walker applies the exact limit.
_MOST_OPEN_TAGS = 4 * limits.MAX_NESTING


def check_size(data: bytes) -> None:
    count = data.count(b"<")
    limits.check(count, limits.MAX_TAGS, "tags")
    if _CROWDED_TAG.search(data):
        raise limits.over_limit("attributes in one tag", limits.MAX_ATTRIBUTES)
    if count <= _FEW_TAGS:
        return
    opened: list[str] = []
    unclosed = dict.fromkeys(_FORMATTING, 0)
    for tag in _TAG.finditer(data.lower().decode("latin-1")):
        closing, name = tag.groups()
        if name in _NEED_NO_END_TAG:
            continue
        if name in unclosed:
            unclosed[name] = max(0, unclosed[name] + (-1 if closing else 1))
            if unclosed[name] > _FEW_UNCLOSED and sum(unclosed.values()) * count > limits.MAX_TAGS:
                raise limits.over_limit("tags, once unclosed formatting is carried on", limits.MAX_TAGS)
        if not closing:
            opened.append(name)
            if len(opened) > _MOST_OPEN_TAGS:
                raise limits.over_limit("levels of nesting", limits.MAX_NESTING)
        elif name in opened:
            while opened.pop() != name:
                pass
