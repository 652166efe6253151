"""Offers each item of a list as a name: a funder without a number often has nothing else to mark it."""

from typing import Final

from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.spans import MAX_NAME_WORDS, NameSpan
from grantline.grants.text.lexicon import CONNECTIVES
from grantline.grants.text.words import Sentence, Word

_INSIDE_AN_ITEM: Final = (CONNECTIVES | {"-", "'", "*"}) - {"and", "to"}


def list_items(sentence: Sentence) -> list[tuple[int, int]]:
    """Runs of capitalized words, with the small words between them: the widest spans that hold no comma or "and"."""
    words = sentence.words
    items: list[tuple[int, int]] = []
    is_open = False
    for index, word in enumerate(words):
        if _is_part_of_a_name(word) or (is_open and index == items[-1][1] and word.is_head):
            first = items.pop()[0] if is_open else index
            items.append((first, index + 1))
            is_open = True
        elif word.folded not in _INSIDE_AN_ITEM and not (word.folded == "." and len(words[index - 1].text) <= 2):
            is_open = False
    return items


def with_items(sentence: Sentence, mentions: list[Mention], items: list[tuple[int, int]]) -> list[Mention]:
    """In order of position."""
    taken = {(mention.span.first_word, mention.span.stop_word) for mention in mentions}
    acronyms = {mention.acronym.first_word for mention in mentions if mention.acronym}
    added = [
        Mention(sentence, NameSpan(first, stop, None))
        for first, stop in items
        if (first, stop) not in taken and first not in acronyms and _could_be_a_funder(sentence, first, stop)
    ]
    return sorted(mentions + added, key=lambda each: each.span.first_word) if added else mentions


def _is_part_of_a_name(word: Word) -> bool:
    return word.capitalized and word.folded not in ("0", "the", "this", "we")


def _could_be_a_funder(sentence: Sentence, first: int, stop: int) -> bool:
    opening = sentence.words[first]
    if stop - first == 1:
        return len(opening.text) > 2 and not opening.role and "." not in opening.text and first > 0
    return stop - first <= MAX_NAME_WORDS and len(opening.text) > 1 and "." not in opening.text
