"""The further funders of one award. "A and B (no. 1)" mostly means two awards, so the text must call it joint."""

import re
from typing import Final

from grantline.grants.funders.mentions import Mention
from grantline.grants.links.layout import Layout, starting_before
from grantline.grants.numbers.number import Number

_JOINTLY: Final = re.compile(r"\b(?:jointly|joint (?:grant|award|fund\w*)|co-? ?(?:fund|financ|sponsor)\w+)\b", re.I)
_WITHIN_A_LIST: Final = frozenset({"a", ",", ",a"})
_MOST: Final = 4
_REACH: Final = 12  # words


def co_funders_of(number: Number, funder: Mention, layout: Layout) -> list[Mention]:
    if funder.sentence is not number.sentence:
        return []
    bodies = layout.bodies
    start, stop = starting_before(bodies, funder.span.first_word), starting_before(bodies, funder.span.stop_word)
    around = [*bodies[max(0, start - _MOST) : start], *(bodies[start:stop] or [funder]), *bodies[stop : stop + _MOST]]
    place = min(start, _MOST)
    listed = _chain(around, place, layout, or_listed=True)
    is_joint = number not in layout.counterparts and _says_jointly(layout, listed[0].span.first_word)
    found = listed if is_joint else _chain(around, place, layout, or_listed=False)
    # "… (no. 1), co-funded by B and C"
    following = starting_before(bodies, max(number.stop_word, funder.span.stop_word))
    if following < len(bodies):
        first = bodies[following].span.first_word
        if _says_jointly(layout, first, number.stop_word) and "N" not in layout.path(number.first_word, first)[1:]:
            found = found + _chain(bodies[following : following + _MOST], 0, layout, or_listed=True)
    return [each for each in dict.fromkeys(found) if not _has_another_number(each, number, layout)]


def _chain(bodies: list[Mention], place: int, layout: Layout, or_listed: bool) -> list[Mention]:
    """The body at this place, and those that slashes join to it, or also commas and "and"."""

    def are_joined(left: Mention, right: Mention) -> bool:
        first, stop = left.span.stop_word, right.span.first_word
        has_slash = stop - first == 1 and layout.sentence.term(first) == "/"
        is_listed = layout.joint(first, stop) in _WITHIN_A_LIST and layout.sketch.find("N", first, stop) < 0
        return has_slash or (or_listed and is_listed)

    first = last = place
    while first > 0 and are_joined(bodies[first - 1], bodies[first]):
        first -= 1
    while last + 1 < len(bodies) and are_joined(bodies[last], bodies[last + 1]):
        last += 1
    return bodies[first : last + 1]


def _says_jointly(layout: Layout, word: int, earliest: int = 0) -> bool:
    """In the few words before this one, with no number in between."""
    first = max(earliest, word - _REACH, layout.sketch.rfind("N", max(0, word - _REACH), word) + 1)
    return first < word and _JOINTLY.search(layout.sentence.span_text(first, word)) is not None


def _has_another_number(body: Mention, number: Number, layout: Layout) -> bool:
    stop = body.span.stop_word
    return stop > number.first_word and layout.path(stop, stop + _REACH).startswith(("N", "B", "(N", "uN"))
