"""A sentence as the tagger and the ranker of credits both read it: which words are taken, and what governs the rest."""

from typing import Final

from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.spans import MAX_NAME_WORDS
from grantline.grants.links.linking import Link
from grantline.grants.text.spelling import squeezed
from grantline.grants.text.words import Sentence, Word

NEAR: Final = 6
FAR: Final = 60
_NO_MENTIONS: Final[list[Mention]] = []
# Besides the words of support, these open a list of names.
_THANKS: Final = frozenset(
    {"thank", "thanks", "grateful", "acknowledge", "acknowledges", "acknowledged", "indebted", "gratitude", "provided"}
    | {"received", "receives", "recipient", "holds", "performed", "conducted", "carried", "member", "employee"}
)


class CreditContext:
    """A credit context is worked out once for all the names of a sentence.

    Its sketch is that of `links.sketch`, with L for a name that a number has taken.
    """

    def __init__(self, sentence: Sentence, mentions: list[Mention], links: list[Link]) -> None:
        self.sentence, self.mentions, self.links = sentence, mentions, links
        self._starting_at: dict[int, list[Mention]] = {}
        marks = [word.mark for word in sentence.words]
        for mention in mentions:
            self._starting_at.setdefault(mention.span.first_word, []).append(mention)
            if mention.span.known or (mention.strong and not _is_a_list(mention)):
                _mark(marks, mention, "F")
        self.in_award = [False] * len(marks)  # between a number and its funder
        for link in links:
            number, funder = link.number, link.mention
            if funder and funder.sentence is sentence:
                _mark(marks, funder, "L")
                first, stop = sorted((funder.span.first_word, number.first_word))
                for index in range(first, min(stop, first + FAR)):
                    self.in_award[index] = True
        for link in links:
            for index in range(link.number.first_word, link.number.stop_word):
                marks[index] = "N"
        self.sketch = "".join(marks)
        self.governors = _governors(sentence.words)
        self.sources = _sources(sentence.words)
        self.purposes = _purposes(sentence.words)

    def mention_at(self, first: int, stop: int) -> Mention | None:
        for mention in self._starting_at.get(first, _NO_MENTIONS):
            if mention.span.stop_word == stop:
                return mention
        return None

    def mentions_near(self, first: int, stop: int) -> list[Mention]:
        """All that could overlap a span, without a walk through a long sentence."""
        starts = range(max(0, first - MAX_NAME_WORDS), stop)
        return [mention for start in starts for mention in self._starting_at.get(start, _NO_MENTIONS)]

    def sketch_before(self, index: int) -> str:
        return self._outline(index - FAR, index)

    def sketch_since_governor(self, index: int) -> str:
        return self._outline(max(self.governors[index] + 1, index - FAR), index)

    def sketch_after(self, index: int) -> str:
        return self._outline(index, index + FAR)

    def in_brackets(self, index: int) -> bool:
        start = max(0, index - FAR)
        return self.sketch.rfind("(", start, index) > self.sketch.rfind(")", start, index)

    def governing(self, index: int) -> str:
        """Such as "funded by" or "grateful to"."""
        governor = self.governors[index]
        return f"{self.sentence.words[governor].folded} {self.sentence.term(governor + 1)}" if governor >= 0 else ""

    def separators_around(self, index: int) -> tuple[int, int]:
        """How many there are in the list that it stands in, before it and after it."""
        start, stop = index, index
        while start > max(0, index - FAR) and self.sketch[start - 1] not in "xbs":
            start -= 1
        while stop < min(len(self.sketch), index + FAR) and self.sketch[stop] not in "xbs":
            stop += 1
        return _separators(self.sketch[start:index]), _separators(self.sketch[index:stop])

    def verb_after(self, index: int) -> str:
        """The next word of support, as in "… funded this work"."""
        found = self.sketch.find("s", index, index + FAR)
        return f"{self.sentence.words[found].folded} {self.sketch[found + 1 : found + 2] == 'b'}" if found >= 0 else ""

    def purpose(self, index: int) -> list[Word]:
        """The words after the next "for", which say what a list of names is thanked for."""
        start = self.purposes[index]
        return self.sentence.words[start : start + NEAR]

    def pays(self, index: int) -> bool:
        """Whether that purpose is money. Support alone may be of any kind."""
        return any(word.mark in "sg" and word.folded != "support" for word in self.purpose(index))

    def _outline(self, first: int, stop: int) -> str:
        return squeezed(self.sketch[max(0, first) : stop].replace("_", ""))


def _governors(words: list[Word]) -> list[int]:
    """For each word, the nearest word of support or thanks before it, or -1."""
    governors, latest = [], -1
    for index, word in enumerate(words):
        governors.append(latest)
        if word.folded in _THANKS or (word.mark in "sg" and (index == 0 or not word.capitalized)):
            latest = index
    return governors


def _sources(words: list[Word]) -> list[int]:
    """For each word, how far the sentence has gone towards naming a source of money.

    That is 2 after "supported … by" or "grants … from", 1 after a word of support alone, -1 after thanks alone.
    """
    sources, source = [], 0
    for word in words:
        sources.append(source)
        if word.mark in "sg":
            source = max(source, 1)
        elif source == 1 and word.folded in ("by", "from", "through", "of", ":"):
            source = 2
        elif word.folded.startswith(("thank", "grateful")):
            source = -1
    return sources


def _purposes(words: list[Word]) -> list[int]:
    """For each word, where the next "for funding" or "for the samples" starts."""
    purposes = [len(words)] * len(words)
    for index in range(len(words) - 2, -1, -1):
        opens = words[index].folded == "for" and not words[index + 1].capitalized
        purposes[index] = index + 1 if opens else purposes[index + 1]
    return purposes


def _separators(sketch: str) -> int:
    return sketch.count(",") + sketch.count(";") + sketch.count("a") - sketch.count(",a")


def _is_a_list(mention: Mention) -> bool:
    """Or may be one, whose commas the sketch must keep."""
    return any(word.mark in ",a" for word in mention.words)


def _mark(marks: list[str], mention: Mention, mark: str) -> None:
    for index in range(mention.span.first_word, mention.span.stop_word):
        marks[index] = mark
    if mention.acronym:
        marks[mention.acronym.first_word] = "_"
