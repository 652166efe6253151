"""How the names and numbers of one sentence lie to each other."""

import re
from itertools import pairwise
from typing import Final

from grantline.grants.funders.mentions import Mention
from grantline.grants.links.sketch import simplified, sketch_of
from grantline.grants.numbers.number import Number
from grantline.grants.text.words import Sentence, Span

_RESPECTIVELY: Final = frozenset(
    {"respectively", "respective", "resp", "respectivamente", "respectivement", "rispettivamente", "соответственно"}
)
_WITHIN_A_LIST: Final = re.compile(r"[,;a_g]*")
_LONGEST_PARALLEL_LIST: Final = 8
_BODIES_BETWEEN: Final = 3
_LONGEST_STRETCH: Final = 240  # words


class Layout:
    """A layout knows a sentence's sketch, its separate bodies, and which list of names answers a list of numbers."""

    def __init__(self, sentence: Sentence, mentions: list[Mention], numbers: list[Number]) -> None:
        self.sentence, self.mentions, self.numbers = sentence, mentions, numbers
        self.sketch = sketch_of(sentence, mentions, numbers)
        self.strong = [mention for mention in mentions if mention.strong]
        self.bodies = _bodies(self.strong, self.sketch)
        # Without the longer mentions, which hide the commas and the "and" between two bodies.
        self.sketch_of_bodies = sketch_of(sentence, self.bodies, numbers)
        self.says_respectively = not _RESPECTIVELY.isdisjoint(sentence.vocabulary)
        # For each number of "A and B (1 and 2)", the words of the name that has its place in the other list.
        self.counterparts: dict[Number, Span] = {}
        lists = self._number_lists()
        for index, listed in enumerate(lists):
            if 1 < len(listed) <= _LONGEST_PARALLEL_LIST:
                start = lists[index - 1][-1].stop_word if index else 0
                stop = lists[index + 1][0].first_word if index + 1 < len(lists) else len(sentence.words)
                names = self._parallel_names(listed, start, stop)
                self.counterparts.update(zip(listed, names, strict=False))

    def path(self, first: int, stop: int) -> str:
        """The simplified sketch of these words. Of a very long stretch only the ends count."""
        first = max(0, first)
        if stop - first <= _LONGEST_STRETCH:
            return simplified(self.sketch[first:stop])
        half = _LONGEST_STRETCH // 2
        return simplified(self.sketch[first : first + half] + self.sketch[stop - half : stop])

    def joint(self, first: int, stop: int) -> str:
        """As `path`, between two bodies, where a longer mention that spans both would hide the words."""
        words = self.sentence.words[first : min(stop, first + _LONGEST_STRETCH)]
        return simplified("".join([word.mark for word in words]))

    def parallel(self, number: Number, mention: Mention) -> int:
        """1 if the mention has the number's place in a list of names, -1 if another has, and 0 without such a list."""
        counterpart = self.counterparts.get(number)
        if counterpart is None:
            return 0
        first, stop = counterpart
        is_within = first - 2 <= mention.span.first_word < stop and first < mention.span.stop_word <= stop + 1
        return 1 if is_within and mention.sentence is number.sentence else -1

    def bodies_between(self, mention: Mention, number: Number) -> list[Mention]:
        """The last few that stand between the two. There are none if the mention is in the sentence before."""
        first, stop = min(mention.span.stop_word, number.stop_word), max(mention.span.first_word, number.first_word)
        start, end = starting_before(self.bodies, first), starting_before(self.bodies, stop)
        return self.bodies[max(start, end - _BODIES_BETWEEN) : end] if mention.sentence is self.sentence else []

    def _number_lists(self) -> list[list[Number]]:
        lists = [[self.numbers[0]]]
        for previous, number in pairwise(self.numbers):
            if _WITHIN_A_LIST.fullmatch(self.sketch, previous.stop_word, max(previous.stop_word, number.first_word)):
                lists[-1].append(number)
            else:
                lists.append([number])
        return lists

    def _parallel_names(self, listed: list[Number], start: int, stop: int) -> list[Span]:
        """As many names as numbers, the last after an "and", just before the numbers or else just after them."""
        before = self._conjuncts(start, listed[0].first_word)[-len(listed) :]
        after = self._conjuncts(listed[-1].stop_word, stop)[: len(listed)]
        for names in (before, after):
            if len(names) == len(listed) and "a" in self.joint(names[-2][1], names[-1][0]):
                return names
        return []

    def _conjuncts(self, first: int, stop: int) -> list[Span]:
        """There are two in "the A Fund of B, and C"."""
        conjuncts: list[Span] = []
        for body in self.bodies[starting_before(self.bodies, first) : starting_before(self.bodies, stop)]:
            span = body.span
            between = self.joint(conjuncts[-1][1], span.first_word) if conjuncts else ","
            if "," in between or "a" in between:
                conjuncts.append((span.first_word, span.stop_word))
            else:
                conjuncts[-1] = (conjuncts[-1][0], span.stop_word)
        return conjuncts


def starting_before(mentions: list[Mention], word: int) -> int:
    """How many of these, which are in order, start before that word."""
    first, stop = 0, len(mentions)
    while first < stop:  # `bisect` would call back for each key
        middle = (first + stop) // 2
        if mentions[middle].span.first_word < word:
            first = middle + 1
        else:
            stop = middle
    return first


def _first_word(mention: Mention) -> int:
    return mention.span.first_word


def _bodies(strong: list[Mention], sketch: str) -> list[Mention]:
    """Of mentions that overlap, the one likeliest to be a single whole name."""
    taken = [mark == "N" for mark in sketch]
    bodies = []
    for mention in sorted(strong, key=_wholeness, reverse=True):
        first, stop = mention.span.first_word, mention.span.stop_word
        if not any(taken[first:stop]):
            bodies.append(mention)
            taken[first:stop] = [True] * (stop - first)
    return sorted(bodies, key=_first_word)


def _wholeness(mention: Mention) -> tuple[bool, bool, int]:
    is_joined = any(word.mark in ",a" for word in mention.words)
    return bool(mention.entries) and len(mention.words) > 1, not is_joined, len(mention.words)
