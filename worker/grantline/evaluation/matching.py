"""Pairs the grants that were found with those that a person listed. Every measure of quality starts here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grantline.evaluation.labels import Label, Truth
from grantline.grants.funders.sameness import given_funder, same_funder
from grantline.grants.numbers.number import same_number
from grantline.grants.text.spelling import digits_of, letters_and_digits
from grantline.records import Grant


class Pair(NamedTuple):
    """A pair is a grant that was found, with the label that it answers."""

    found: Grant
    label: Label

    @property
    def funder_agrees(self) -> bool | None:
        """None when the label names no funder."""
        funder, label = self.found["funder"], self.label
        if label.funder is None and label.fundref is None:
            return None
        return funder is not None and same_funder(given_funder(label.funder, label.fundref), funder)


@dataclass(frozen=True)
class Matching:
    """A matching sorts an article's grants and labels into pairs, false grants and missed labels."""

    pairs: list[Pair]
    false: list[Grant]
    missed: list[Label]


def match_grants(found: Sequence[Grant], truth: Truth) -> Matching:
    """A grant answers one label at most. Equal spellings pair off first, so that a near one cannot take their place."""
    pairs: list[Pair] = []
    unpaired, missed = _Unpaired(found), list(truth.grants)
    for take in (unpaired.take_equal, unpaired.take_near):
        waiting, missed = missed, []
        for label in waiting:
            if grant := next(filter(None, map(take, (label.number, *label.also))), None):
                pairs.append(Pair(grant, label))
            else:
                missed.append(label)
    for number in truth.ignore:
        while unpaired.take_near(number):
            pass
    return Matching(pairs, [] if truth.partial else list(unpaired.grants.values()), missed)


class _Unpaired:
    """Indexed by their digits, which keeps the long lists of a consortium's paper from costing their square."""

    def __init__(self, found: Sequence[Grant]) -> None:
        self.grants = dict(enumerate(found))
        self._by_digits: dict[str, list[int]] = {}
        for index, grant in self.grants.items():
            for digits in {_digits(grant["number"]), _digits(grant["canonical"])}:
                self._by_digits.setdefault(digits, []).append(index)

    def take_equal(self, number: str) -> Grant | None:
        plain = letters_and_digits(number)
        return self._take(number, lambda grant: letters_and_digits(grant["number"]) == plain)

    def take_near(self, number: str) -> Grant | None:
        plain = letters_and_digits(number)
        return self._take(
            number,
            lambda grant: same_number(grant["number"], number) or letters_and_digits(grant["canonical"]) == plain,
        )

    def _take(self, number: str, fits: Callable[[Grant], bool]) -> Grant | None:
        for index in self._by_digits.get(_digits(number), ()):
            if index in self.grants and fits(self.grants[index]):
                return self.grants.pop(index)
        return None


def _digits(number: str) -> str:
    return digits_of(letters_and_digits(number))
