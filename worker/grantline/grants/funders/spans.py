"""Spans of a sentence that could name a funder: known names, and phrases shaped like a name."""

from typing import Final

from mypy_extensions import mypyc_attr

from grantline.grants.funders.registry.entry import Entry, name_hash
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.text.lexicon import CONNECTIVES, Role, is_compound
from grantline.grants.text.scripts import is_unspaced
from grantline.grants.text.words import LOOSE_STEMS, Sentence, Span, Word

MAX_NAME_WORDS: Final = 22
_INSIDE_A_NAME: Final = CONNECTIVES | {",", "-", "'", "/"}
_CLOSES_A_PART: Final = frozenset({",", "and", "/", "the", "at", "in"})
_NEVER_A_NAME: Final = frozenset({Role.LABEL, Role.GRANT, Role.SUPPORT, Role.COUNTRY, Role.PROJECT, Role.AGENCY})
_NOT_IN_A_NAME: Final = frozenset({"this", "we", "the", "number", "numbers", "no", "nos", "id", "agreement"})
_TRAILING: Final = frozenset({Role.GRANT, Role.PROJECT})
_OPENS_A_PHRASE: Final = frozenset({"by", "from", ";", ":", ")", "(", "through", "under"})
_KINDS_OF_GRANT: Final = frozenset({"research", "postdoctoral", "doctoral", "training", "project", "Grant", "Grants"})
_VERBS: Final = frozenset(
    {"supported", "funded", "provided", "is", "was", "were", "acknowledges", "thanks", "paid", "financed"}
)
_MAX_PARTS: Final = 4


@mypyc_attr(acyclic=True)
class NameSpan:
    """A name span is a run of words that could name a funder."""

    def __init__(self, first_word: int, stop_word: int, entries: tuple[Entry, ...] | None) -> None:
        self.first_word, self.stop_word = first_word, stop_word
        self.known = entries is not None
        self.entries = entries or ()  # every registered funder of this name


def find_spans(sentence: Sentence, knowledge_base: KnowledgeBase) -> list[NameSpan]:
    """In order of position. They may overlap: the link model chooses among them."""
    words = sentence.words
    offered = _known_names(words, knowledge_base) + _name_like_phrases(words) + _phrases_before_numbers(words)
    spans = []
    for first, stop in sorted(set(offered)):
        entries = knowledge_base.find(name_hash(words[first:stop]))
        if stop - first == 1 and not _is_name_on_its_own(words[first], entries is not None):
            continue
        if entries is not None or _stands_like_a_funder(words, first, stop):
            spans.append(NameSpan(first, stop, entries))
    return spans


def _stands_like_a_funder(words: list[Word], first: int, stop: int) -> bool:
    """A short unknown name is mostly a person's, unless it has a word such as "Trust", follows "by" or has a number."""
    if stop - first > 3 or any(word.is_head for word in words[first:stop]):
        return True
    if words[first].text.endswith(".") or (stop - first == 1 and len(words[first].text) < 3):
        return False
    if stop == 1 and words[0].text.istitle():  # any word opens a sentence with a capital
        return len(words) > 1 and words[1].folded in ("(", ":")
    if any(word.mark == "b" for word in words[max(0, first - 2) : first]):
        return True
    return any(word.folded in ("0", "(") or word.mark in "gp" for word in words[stop - 1 : stop + 2]) or (
        first > 0 and words[first - 1].mark == "(" and words[first].text.isupper()
    )


def _is_name_on_its_own(word: Word, known: bool) -> bool:
    if is_unspaced(word.text):
        return known and len(word.text) > 2
    if "." in word.text:  # a person's initials are some funder's acronym too
        return word.role is Role.ORGANIZATION or (known and word.text.count(".") > 4)
    if word.role is Role.AGENCY:
        return word.capitalized and is_compound(word.folded)
    return (
        word.role not in _NEVER_A_NAME
        and word.stem not in LOOSE_STEMS
        and len(word.text) > (3 if word.text.istitle() else 1)  # "Its" is not the ITS
        and not word.text.islower()
    )


def _known_names(words: list[Word], knowledge_base: KnowledgeBase) -> list[Span]:
    """The longest known name that starts at each word, unless it is a mere piece of the one before."""
    in_a_name = [knowledge_base.is_in_a_name(word) for word in words]
    spans, covered = [], 0
    for first in range(len(words)):
        if not in_a_name[first]:
            continue
        total, longest, registered = 0, 0, 0
        for index in range(first, min(first + MAX_NAME_WORDS, len(words))):
            word = words[index]
            if in_a_name[index]:
                total += word.stem_hash
                if (entries := knowledge_base.find(total)) is not None:
                    longest = index + 1
                    registered = longest if entries else registered
            elif word.stem or not (word.folded.isalpha() or word.folded in _INSIDE_A_NAME):
                break
        if longest > covered or (longest == covered > 0 and _opens_owner(words, first)):
            covered = longest
            start = first - (first > 0 and words[first - 1].folded == "united")
            spans.append((start, longest))
            if registered:  # "JSPS" has an id and "JSPS KAKENHI" has none
                spans.append((start, registered))
    return spans


def _opens_owner(words: list[Word], index: int) -> bool:
    """The organization in "Key Program of Fudan University"."""
    if index < 2 or words[index - 1].folded not in ("of", "de", "for", "at") or not words[index].capitalized:
        return False
    return not words[index - 2].is_head or words[index - 2].folded in ("foundation", "laboratory")


def _name_like_phrases(words: list[Word]) -> list[Span]:
    """A comma or an "and" may end a name or lie within it, so neighbouring parts are offered joined as well."""
    parts = _capitalized_parts(words)
    heads = [[index for index in range(first, stop) if words[index].is_head] for first, stop, _ in parts]
    spans = []
    for position, (first, stop, _) in enumerate(parts):
        spans.append((first, stop))
        for head in heads[position]:  # "Smith Foundation" in "Smith Foundation Career Award"
            if first < head < stop - 1 and words[head + 1].capitalized:
                spans.append((first, head + 1))
        for index in range(first + 2, stop - 1):
            if _opens_owner(words, index) and any(head >= index for head in heads[position]):
                spans.append((index, stop))
        trimmed = stop
        while trimmed > first and words[trimmed - 1].role in _TRAILING:  # "Pfizer" in "Pfizer Grant"
            trimmed -= 1
        if first < trimmed < stop and words[trimmed - 1].capitalized:
            spans.append((first, trimmed))
        headed_parts = int(bool(heads[position]))
        for later in range(position + 1, min(position + _MAX_PARTS, len(parts))):
            _, later_stop, continues = parts[later]
            headed_parts += bool(heads[later])
            if not continues or headed_parts > 1 or later_stop - first > MAX_NAME_WORDS:
                break
            if headed_parts or later == position + 1:
                spans.append((first, later_stop))
    return spans


def _phrases_before_numbers(words: list[Word]) -> list[Span]:
    """All that stands between "by" and a bracket, for the names of programmes, which often have few capitals."""
    spans, first = [], 0
    for index, word in enumerate(words):
        if word.folded in _OPENS_A_PHRASE:
            if word.folded == "(" and first and (phrase := _trimmed(words, first, index)):
                spans.append(phrase)
            first = index + 1
    return spans


def _trimmed(words: list[Word], first: int, stop: int) -> Span | None:
    """Without the small words before it, and without its recipient or the word "grant" after it."""
    while first < stop and not (words[first].stem and words[first].mark in "Xxp_"):
        first += 1
    stop = next((index for index in range(first, stop) if _ends_a_phrase(words[index])), stop)
    while first < stop and (not words[stop - 1].stem or words[stop - 1].text in _KINDS_OF_GRANT):
        stop -= 1
    is_clause = any(word.folded in _VERBS for word in words[first:stop])
    return (first, stop) if 1 < stop - first <= MAX_NAME_WORDS and not is_clause else None


def _ends_a_phrase(word: Word) -> bool:
    is_number = word.folded == "0" and len(word.text) > 4
    return (
        is_number
        or word.text in ("to", "url")
        or (word.role is Role.GRANT and word.text.islower() and "fund" not in word.text)
    )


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
        elif word.folded == "to":  # what follows is the recipient
            joined = False
        elif word.folded in _INSIDE_A_NAME or (word.folded == "." and len(words[index - 1].text) <= 2):
            closed = closed or word.folded in _CLOSES_A_PART
        else:
            joined = False
    return parts
