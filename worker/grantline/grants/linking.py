"""Chooses, for each number, the mention that is its funder."""

from itertools import count
from typing import NamedTuple

from grantline.grants.funders.named import Named
from grantline.grants.number import Number
from grantline.grants.ranker import HOPELESS, Ranker
from grantline.grants.reading import Reading


class Link(NamedTuple):
    number: Number
    named: Named | None  # the likeliest funder, however unlikely
    log_odds: float
    rival_log_odds: float  # of the likeliest other name


def link_funders(readings: list[Reading], ranker: Ranker) -> list[Link]:
    numbering = count()
    contests = [contest for reading in readings for contest in reading.link_contests(numbering)]
    scores = iter(ranker.scores([choice for _, _, choices in contests for choice in choices]))
    return [_best_link(number, options, [next(scores) for _ in options]) for number, options, _ in contests]


def _best_link(number: Number, options: list[Named], scores: list[float]) -> Link:
    if not options:
        return Link(number, None, HOPELESS, HOPELESS)
    log_odds = max(scores)
    best = options[scores.index(log_odds)]
    rivals = [scores[index] for index, named in enumerate(options) if not named.overlaps(best)]
    return Link(number, best, log_odds, max(rivals) if rivals else HOPELESS)
