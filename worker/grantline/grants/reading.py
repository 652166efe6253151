"""The stages that read sentences: which are relevant, and which of their spans are numbers."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from math import log
from typing import Final

from grantline.grants.bayes import NaiveBayes, Variant
from grantline.grants.candidates import Candidate, find_candidates
from grantline.grants.funders.directory import Directory
from grantline.grants.funders.link_features import link_choices, link_options
from grantline.grants.funders.mentions import Mention, find_mentions
from grantline.grants.funders.named import Named, describe
from grantline.grants.funders.sketch import sketch_of
from grantline.grants.number import Number
from grantline.grants.number_features import number_choices
from grantline.grants.passages import Passage
from grantline.grants.ranker import Choice, Ranker, probability
from grantline.grants.spelling import shape
from grantline.grants.tags import widest_candidates
from grantline.grants.words import Sentence

# The first stage only has to spare the trees the plainly irrelevant, so its bar lies far below the paper's zero.
FIRST_STAGE_BAR: Final = -15.0
_NUMBER_BAR: Final = 0.45
_SHORTEST_TELLING_NUMBER: Final = 6
_BASELINE_DIGITS: Final = 4
_BASELINE_SCALE: Final = 10.0


class Method(StrEnum):
    TREES = "trees"
    BAYES = "bayes"  # the paper's classifier, with numbers taken from its sentences by rule


class Reading:
    """One sentence and what has been found in it. Each costly part is worked out only if a stage asks for it."""

    def __init__(self, passage: Passage, directory: Directory) -> None:
        self.passage, self._directory = passage, directory
        self.sentence = Sentence(passage.text, passage.zone)
        self.candidates = find_candidates(self.sentence) if passage.may_hold_number else []
        self.numbers: list[Number] = []
        self._mentions: list[Mention] | None = None
        self._named: list[Named] | None = None
        self._named_earlier: list[Named] | None = None

    @property
    def mentions(self) -> list[Mention]:
        if self._mentions is None:
            self._mentions = find_mentions(self.sentence, self._directory)
        return self._mentions

    @property
    def named(self) -> list[Named]:
        if self._named is None:
            self._named = describe(self.sentence, self.mentions)
        return self._named

    def named_earlier(self) -> list[Named]:
        if self._named_earlier is None:
            previous = Sentence(self.passage.previous, self.passage.zone)
            self._named_earlier = describe(previous, find_mentions(previous, self._directory))
        return self._named_earlier

    def link_contests(self, contests: Iterator[int]) -> list[tuple[Number, list[Named], list[Choice]]]:
        """For each of its numbers, the mentions that could be the funder, and what the link model sees of each."""
        sketch = sketch_of(self.sentence, self.named, self.numbers) if self.numbers else ""
        found = []
        for number in self.numbers:
            options = link_options(number, self.named, self.named_earlier)
            found.append((number, options, link_choices(number, options, sketch, self._directory, next(contests))))
        return found


def first_stage(readings: list[Reading], bayes: NaiveBayes, method: Method) -> list[tuple[Reading, float]]:
    """The sentences with a candidate that Naive Bayes lets through, each with its score."""
    with_candidates = [reading for reading in readings if reading.candidates]
    if not with_candidates:
        return []
    variant, bar = (Variant.EXTENDED, FIRST_STAGE_BAR) if method is Method.TREES else (Variant.PAPER, 0.0)
    scores = bayes.scores([reading.sentence for reading in with_candidates], variant)
    return [(reading, score) for reading, score in zip(with_candidates, scores, strict=True) if score > bar]


def all_number_choices(relevant: list[tuple[Reading, float]]) -> list[Choice]:
    choices: list[Choice] = []
    for reading, score in relevant:
        contest = choices[-1].contest + 1 if choices else 0
        choices += number_choices(reading.sentence, score, reading.candidates, reading.mentions, contest)
    return choices


def choose_numbers(relevant: list[tuple[Reading, float]], ranker: Ranker) -> None:
    """Sets each reading's numbers. All candidates of an article are scored in one batch."""
    scores = iter(ranker.scores(all_number_choices(relevant)))
    for reading, _ in relevant:
        own = {candidate: probability(next(scores)) for candidate in reading.candidates}
        chosen = _best_spans(own)
        for candidate in sorted(reading.candidates, key=lambda span: span.start - span.end):
            if not any(candidate.overlaps(other) for other in chosen) and _deserves_review(
                reading.sentence, candidate, chosen
            ):
                chosen[candidate] = 0.0
        reading.numbers = [Number(reading.sentence, candidate, chosen[candidate]) for candidate in sorted(chosen)]


def choose_numbers_by_rule(relevant: list[tuple[Reading, float]]) -> None:
    for reading, score in relevant:
        chosen = widest_candidates(reading.sentence, reading.candidates, _BASELINE_DIGITS)
        reading.numbers = [Number(reading.sentence, candidate, score / _BASELINE_SCALE) for candidate in chosen]


def _best_spans(chances: dict[Candidate, float]) -> dict[Candidate, float]:
    """Doubt about a number's boundaries is not doubt that it is there, so overlapping spans pool their chances."""
    left = sorted((candidate for candidate in chances if chances[candidate] > 0.01), key=lambda span: -chances[span])
    chosen = {}
    while left:
        best = left[0]
        pooled = sum(chances[candidate] for candidate in left if candidate.overlaps(best))
        left = [candidate for candidate in left if not candidate.overlaps(best)]
        if pooled >= _NUMBER_BAR:
            chance = min(max(chances[best], min(pooled, 1.0) - 0.1 * (pooled - chances[best])), 0.9999)
            chosen[best] = log(chance / (1 - chance))
    return chosen


def _deserves_review(sentence: Sentence, doubted: Candidate, chosen: Iterable[Candidate]) -> bool:
    """A number that only a funder would issue, or the twin of a chosen one beside it, however odd its sentence."""
    if doubted.end - doubted.start < _SHORTEST_TELLING_NUMBER:
        return False
    text = sentence.text
    beside = [other for other in chosen if 1 in (doubted.start - other.end, other.start - doubted.end)]
    has_twin = any(shape(text[other.start : other.end]) == shape(text[doubted.start : doubted.end]) for other in beside)
    return has_twin or Number(sentence, doubted, 0.0).implied is not None
