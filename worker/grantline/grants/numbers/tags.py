"""The publisher's own award tags, split and cleaned."""

import re
from collections.abc import Iterator
from typing import Final

from grantline.article import TaggedAward, Zone
from grantline.grants.numbers.candidates import Candidate, find_candidates
from grantline.grants.text.lexicon import Role
from grantline.grants.text.spelling import count_digits
from grantline.grants.text.words import Sentence

_PROSE: Final = re.compile(r"(?<![\w/.-])[^\W\d_][a-z]{3,}(?![\w/-])")


def tagged_numbers(award: TaggedAward) -> Iterator[tuple[Sentence, Candidate]]:
    """A tag may hold no number ("N/A"), several, or one with words around it."""
    if award.award_id:
        sentence = Sentence(award.award_id, Zone.FUNDING)
        for candidate in widest_candidates(sentence, find_candidates(sentence), min_digits=2):
            yield sentence, candidate


def widest_candidates(sentence: Sentence, candidates: list[Candidate], min_digits: int) -> list[Candidate]:
    """Chooses boundaries by rule: for tags, which hold little but numbers, and for the Naive Bayes baseline."""
    usable = [
        candidate
        for candidate in candidates
        if count_digits(sentence.text[candidate.start : candidate.end]) >= min_digits
        and is_bare_number(sentence, candidate)
        and not _opens_with_a_funder(sentence, candidate)
    ]
    chosen: list[Candidate] = []
    for candidate in sorted(usable, key=lambda candidate: candidate.start - candidate.end):
        if not any(candidate.overlaps(other) for other in chosen):
            chosen.append(candidate)
    return sorted(chosen)


def is_bare_number(sentence: Sentence, candidate: Candidate) -> bool:
    """With no label before it and no ordinary word in it."""
    text, opening = sentence.text[candidate.start : candidate.end], sentence.words[candidate.first_word]
    labelled = opening.role is Role.LABEL and len(opening.text) > 1
    return not (labelled or _PROSE.search(text))


def _opens_with_a_funder(sentence: Sentence, candidate: Candidate) -> bool:
    rest = sentence.text[sentence.ends[candidate.first_word] : candidate.end]
    return sentence.words[candidate.first_word].role is Role.ORGANIZATION and rest.startswith(" ")
