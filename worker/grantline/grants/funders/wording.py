"""How a mention becomes the record's two names: the credit as it was written, and the organization within it."""

from typing import Final

from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.spans import NameSpan
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import Word

_ENDS_A_NAME: Final = frozenset({Role.PROJECT, Role.GRANT, Role.LABEL})
_QUALIFIER_WORDS: Final = 3


def organization_in(mention: Mention) -> Mention:
    """The university in "Key Program of Fudan University", and the NKF in "NKF Research Fund"."""
    if mention.span.entries:
        return mention
    parts = [part for part in mention.inner if _is_owner(part, mention)]
    parts += [part for part in reversed(mention.inner) if _is_opening(part, mention)]
    chosen = next((part for part in parts if part.entries), None)
    chosen = chosen or next((part for part in parts if _has_head(part, mention)), None)
    return mention.part(chosen) if chosen else mention


def _is_owner(part: NameSpan, whole: Mention) -> bool:
    if part.first_word == whole.span.first_word or part.stop_word != whole.span.stop_word:
        return False
    before = whole.sentence.term(part.first_word - 1)
    return before in ("of", "de", "for", "at", ",") or (
        before == "the" and whole.sentence.term(part.first_word - 2) == "of"
    )


def _is_opening(part: NameSpan, whole: Mention) -> bool:
    if part.first_word != whole.span.first_word or part.stop_word == whole.span.stop_word:
        return False
    following = whole.sentence.words[part.stop_word]
    is_a_mere_word = part.stop_word - part.first_word == 1 and whole.words[0].text.istitle() and not whole.words[0].role
    return following.folded in "/-'" or (following.capitalized and not is_a_mere_word)


def _has_head(part: NameSpan, whole: Mention) -> bool:
    words = whole.sentence.words[part.first_word : part.stop_word]
    return len(words) > 1 and any(word.is_head for word in words)


def as_written(mention: Mention) -> str:
    """With what authors attach to a known name: "UK EPSRC", "NSF-DMS", "USDA Forest Service"."""
    sentence, span = mention.sentence, mention.span
    if not span.entries:
        return mention.text
    first, stop = span.first_word, span.stop_word
    while len(mention.words) > 1 and is_shared(span.entries) and first > 1 and is_place(sentence.words[first - 1]):
        first -= 1
    while len(mention.words) == 1 and _is_attached_acronym(mention, first - 1, first - 2):
        first -= 2
    while len(mention.words) == 1 and _is_attached_acronym(mention, stop, stop + 1):
        stop += 2
    before = sentence.term(first - 1)
    if before == Role.ORGANIZATION or (before == Role.COUNTRY and not any(word.country for word in mention.words)):
        first -= 1
    for index, word in enumerate(sentence.words[stop : stop + _QUALIFIER_WORDS], stop):
        if not word.capitalized or word.folded == "0" or word.role in _ENDS_A_NAME:
            break
        if word.is_head:
            return sentence.span_text(first, index + 1)
    return sentence.span_text(first, stop)


def _is_attached_acronym(mention: Mention, joiner: int, other: int) -> bool:
    words = mention.sentence.words
    if mention.sentence.term(joiner) not in ("-", "/") or not 0 <= other < len(words):
        return False
    opens_a_number = words[other].folded == "0" or [mention.sentence.term(other + step) for step in (1, 2)] in (
        ["-", "0"],
        ["/", "0"],
    )
    return words[other].text.isupper() and not opens_a_number


def is_shared(entries: tuple[Entry, ...]) -> bool:
    """Whether funders of several countries go by the name."""
    return len(entries) > 1 and len({entry.country for entry in entries if entry.country is not None}) > 1


def is_place(word: Word) -> bool:
    """A capitalized word of no known kind, which beside a common name mostly says whose it is."""
    return word.text.istitle() and word.mark == "X" and bool(word.stem) and not word.role
