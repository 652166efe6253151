"""Sets a model's answers against verdicts, and one model against another."""

from collections.abc import Sequence
from enum import StrEnum
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from grantline.evaluation.intervals import Z, wilson_interval
from grantline.evaluation.matching import match_grants
from grantline.grants.awards.confidence import UNCALIBRATED, Calibration, review_reason
from grantline.grants.awards.gathering import Award
from grantline.grants.awards.record import grant_of
from grantline.grants.finder import Finder
from grantline.learning.verdicts import Verdict
from grantline.training.grants.judging import funder_is_right

_COST_OF_A_MISS = 4  # reviews
_HIGHEST_THRESHOLD = 0.999
_FEWEST_TO_TELL = 20


class Attempt(NamedTuple):
    """An attempt is what a model found in a verdict's passages, and whether each award was right."""

    verdict: Verdict
    judged: list[tuple[Award, bool]]
    missed: int


def attempt(verdict: Verdict, finder: Finder) -> Attempt:
    awards = finder.awards(verdict.document.article)
    grants = [grant_of(award, UNCALIBRATED, 0.0) for award in awards]
    matching = match_grants(grants, verdict.document.truth)
    is_right = {id(grant): False for grant in matching.false}
    for grant, label in matching.pairs:
        if label.funder:
            is_right[id(grant)] = funder_is_right(label, grant["funder"], finder.knowledge_base)
    judged = [
        (award, is_right[id(grant)]) for award, grant in zip(awards, grants, strict=True) if id(grant) in is_right
    ]
    return Attempt(verdict, judged, len(matching.missed))


class Marks(NamedTuple):
    """The marks of an attempt count its grants by what became of them."""

    accepted_right: int
    accepted_wrong: int
    reviewed_right: int
    reviewed_wrong: int
    missed: int

    @classmethod
    def of(cls, attempt: Attempt, calibration: Calibration) -> "Marks":
        fates = [
            (review_reason(award, calibration.confidence(award), calibration.threshold) is None, right)
            for award, right in attempt.judged
        ]
        accepted_right, accepted_wrong = fates.count((True, True)), fates.count((True, False))
        return cls(
            accepted_right, accepted_wrong, fates.count((False, True)), fates.count((False, False)), attempt.missed
        )

    @property
    def is_hands_free(self) -> bool:
        return self.accepted_right == sum(self)

    def cost(self, threshold: float) -> float:
        """In reviews. To accept from a confidence of 0.9 is to say that a false answer is worth ten of them."""
        of_false_answers = self.accepted_wrong / (1 - min(threshold, _HIGHEST_THRESHOLD))
        return self.reviewed_right + self.reviewed_wrong + of_false_answers + _COST_OF_A_MISS * self.missed


class Share(NamedTuple):
    """A share is a part of a whole, with its 95% interval."""

    part: int
    whole: int

    def __str__(self) -> str:
        low, high = wilson_interval(*self)
        return f"{self.part / self.whole:.1%} ({low:.1%} to {high:.1%})" if self.whole else "none to count"


def shares_of(marks: Sequence[Marks]) -> dict[str, Share]:
    total = Marks(*map(sum, zip(*marks, strict=True)))
    right, wrong = total.accepted_right + total.reviewed_right, total.accepted_wrong + total.reviewed_wrong
    return {
        "articles right with no review": Share(sum(each.is_hands_free for each in marks), len(marks)),
        "accepted grants that are right": Share(total.accepted_right, total.accepted_right + total.accepted_wrong),
        "right answers, misses counted": Share(right, right + wrong + total.missed),
    }


class Finding(StrEnum):
    """What the held-out verdicts say of the new model."""

    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


class Comparison(NamedTuple):
    """A comparison has the marks of the parent and of the new model, on the same articles."""

    before: list[Marks]
    after: list[Marks]
    threshold: float  # the new model's

    @property
    def finding(self) -> Finding:
        """Whether the mean change in an article's cost lies clear of zero."""
        pairs = zip(self.before, self.after, strict=True)
        changes = [after.cost(self.threshold) - before.cost(self.threshold) for before, after in pairs]
        if len(changes) < _FEWEST_TO_TELL or abs(fmean(changes)) <= Z * stdev(changes) / sqrt(len(changes)):
            return Finding.UNCLEAR
        return Finding.WORSE if fmean(changes) > 0 else Finding.BETTER
