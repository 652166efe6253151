"""Spans of a sentence that could name a funder: names in the directory, and phrases shaped like a name."""

from collections.abc import Iterator
from typing import NamedTuple

from grantline.grants.funders.directory import Directory, Entry, name_hash
from grantline.grants.lexicon import CONNECTIVES, Role
from grantline.grants.words import Sentence, Word

MAX_NAME_WORDS = 22
_INSIDE_A_NAME = CONNECTIVES | {",", "-", "'", "/"}
_CLOSES_A_PART = frozenset({",", "and", "/", "the", "to", "at", "in"})
_NEVER_A_NAME = frozenset({Role.LABEL, Role.GRANT, Role.SUPPORT, Role.COUNTRY, Role.PROJECT, Role.AGENCY})
_NOT_IN_A_NAME = frozenset({"this", "we", "the", "number", "numbers", "no", "nos", "id", "agreement"})
_HEADS = frozenset({Role.AGENCY, Role.ORGANIZATION})
_MAX_PARTS = 4


class Mention(NamedTuple):
    first_word: int
    stop_word: int
    known: bool
    entries: tuple[Entry, ...]  # every registered funder of this name


def find_mentions(sentence: Sentence, directory: Directory) -> list[Mention]:
    """In order of position. They may overlap: the link model chooses among them."""
    spans = set(_known_names(sentence.words, directory))
    spans.update(_name_like_phrases(sentence.words))
    mentions = []
    for first, stop in sorted(spans):
        entries = directory.by_name.get(name_hash(sentence.words[first:stop]))
        if stop - first == 1 and not _is_name_on_its_own(sentence.words[first]):
            continue
        mentions.append(Mention(first, stop, entries is not None, entries or ()))
    return mentions


def _is_name_on_its_own(word: Word) -> bool:
    if word.text[0] > "\u3000":  # a script without capitals
        return True
    return word.role not in _NEVER_A_NAME and len(word.text) > 1 and not word.text.islower()


def _known_names(words: list[Word], directory: Directory) -> Iterator[tuple[int, int]]:
    """The longest known name that starts at each word, unless it lies within the one before."""
    names, stems, covered = directory.by_name, directory.stems, 0
    for first, opening in enumerate(words):
        if opening.stem not in stems:
            continue
        total, longest = 0, 0
        for stop, word in enumerate(words[first : first + MAX_NAME_WORDS], first + 1):
            if word.stem in stems:
                total += word.stem_hash
                if total in names:
                    longest = stop
            elif word.stem or not (word.folded.isalpha() or word.folded in _INSIDE_A_NAME):
                break
        if longest > covered:
            covered = longest
            yield first, longest


def _name_like_phrases(words: list[Word]) -> Iterator[tuple[int, int]]:
    """A comma or an "and" may end a name or lie within it, so neighbouring parts are offered joined as well."""
    parts = _capitalized_parts(words)
    heads = [[index for index in range(first, stop) if words[index].role in _HEADS] for first, stop, _ in parts]
    for position, (first, stop, _) in enumerate(parts):
        yield first, stop
        for head in heads[position]:  # "Smith Foundation" in "Smith Foundation Career Award"
            if first < head < stop - 1 and words[head + 1].capitalized:
                yield first, head + 1
        headed_parts = bool(heads[position])
        for later in range(position + 1, min(position + _MAX_PARTS, len(parts))):
            _, later_stop, continues = parts[later]
            headed_parts += bool(heads[later])
            if not continues or headed_parts > 1 or later_stop - first > MAX_NAME_WORDS:
                break
            if headed_parts or later == position + 1:
                yield first, later_stop


def _capitalized_parts(words: list[Word]) -> list[tuple[int, int, bool]]:
    """Runs of capitalized words, each with whether only small words part it from the run before."""
    parts: list[tuple[int, int, bool]] = []
    joined = closed = False
    for index, word in enumerate(words):
        if word.capitalized and word.folded != "0" and word.folded not in _NOT_IN_A_NAME:
            if joined and not closed:
                parts[-1] = (parts[-1][0], index + 1, parts[-1][2])
            else:
                parts.append((index, index + 1, joined))
            joined, closed = True, False
        elif joined and word.role is Role.AGENCY and not closed:  # "the Smith foundation"
            parts[-1] = (parts[-1][0], index + 1, parts[-1][2])
        elif word.folded in _INSIDE_A_NAME or (word.folded == "." and len(words[index - 1].text) == 1):
            closed = closed or word.folded in _CLOSES_A_PART
        else:
            joined = False
    return parts
