"""The scheme under which a grant was given, as the article writes it."""

from typing import Final

from grantline.grants.funders.mentions import Mention
from grantline.grants.links.layout import Layout
from grantline.grants.numbers.number import Number
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import Span, Word

_SCHEMES: Final = frozenset(
    "program programme programa scheme initiative fellowship fellowships scholarship studentship "  # noqa: SIM905
    "professorship award grant plan".split()
)
# Without a capital, these two are the money and not a scheme.
_PLAIN_UNLESS_CAPITALIZED: Final = frozenset({"grant", "award", "plan"})
_KINDS: Final = frozenset(
    "postdoctoral doctoral predoctoral research innovation framework training career development senior graduate "  # noqa: SIM905
    "seventh sixth".split()
)
_JOINERS: Final = frozenset({"-", "&", "and"})
_REACH: Final = 14  # words


def programme_of(number: Number, funder: Mention, layout: Layout) -> str | None:
    """The scheme nearest to the number, between the two or just before the first of them."""
    words, span = layout.sentence.words, funder.span
    if funder.sentence is not number.sentence:
        return None
    own = (span.first_word, span.stop_word) if span.entries else (0, 0)
    first = min(span.first_word, number.first_word)
    start = first
    while start > max(0, first - _REACH) and layout.sketch[start - 1] not in "N;,s)":
        start -= 1
    lead_in = layout.joint(start, first)
    if first == span.first_word and (not lead_in.endswith(("b", "o")) or lead_in.endswith(("ab", "ao"))):
        start = first  # only "a Career Award from the…" reaches back past the funder
    stop = min(max(span.stop_word, number.first_word), first + 3 * _REACH)
    for index in sorted(range(start, stop), key=lambda index: abs(index - number.first_word)):
        if _names_a_scheme(words[index]) and not own[0] <= index < own[1] and _is_of(number, index, layout):
            phrase = _phrase(layout, index, own)
            if phrase[1] - phrase[0] > 1:
                return " ".join(layout.sentence.span_text(*phrase).split())
    return None


def _names_a_scheme(word: Word) -> bool:
    return word.folded in _SCHEMES and (word.capitalized or word.folded not in _PLAIN_UNLESS_CAPITALIZED)


def _is_of(number: Number, word: int, layout: Layout) -> bool:
    """With no other credit's numbers between the two."""
    between = layout.path(word, number.stop_word)[:-1] if word < number.first_word else ""
    return "N" not in between and "B" not in between


def _phrase(layout: Layout, anchor: int, funder: Span) -> Span:
    words = layout.sentence.words

    def is_in_a_title(index: int) -> bool:
        if not 0 <= index < len(words) or funder[0] <= index < funder[1] or layout.sketch[index] == "N":
            return False
        word = words[index]
        is_small = word.folded in ("this", "an") or (not word.stem and word.text != "S")  # as in "S&T"
        if is_small or word.role in (Role.LABEL, Role.SUPPORT, Role.COUNTRY):
            return False
        return word.capitalized or word.folded == "0" or word.folded in _KINDS

    first, stop = anchor, anchor + 1
    while anchor - first < _REACH:
        if is_in_a_title(first - 1):
            first -= 1
        elif layout.sentence.term(first - 1) in _JOINERS and is_in_a_title(first - 2):
            first -= 2
        else:
            break
    if layout.sentence.term(stop) in ("for", "on", "de") and is_in_a_title(stop + 1) and words[anchor].capitalized:
        stop += 1
        while stop - anchor < _REACH and is_in_a_title(stop + (layout.sentence.term(stop) in _JOINERS)):
            stop += 1
    return first, stop
