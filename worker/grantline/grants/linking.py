"""Chooses, for each number, the mention that is its funder."""

from collections.abc import Sequence
from itertools import count
from operator import itemgetter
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


def link_funders(readings: Sequence[Reading], ranker: Ranker) -> list[Link]:
    numbering = count()
    contests = [contest for reading in readings for contest in reading.link_contests(numbering)]
    scores = iter(ranker.scores([choice for _, _, choices in contests for choice in choices]))
    return [_best_link(number, list(zip(options, scores, strict=False))) for number, options, _ in contests]


def _best_link(number: Number, scored: list[tuple[Named, float]]) -> Link:
    best, log_odds = max(scored, key=itemgetter(1), default=(None, HOPELESS))
    rivals = (score for named, score in scored if best and not named.overlaps(best))
    return Link(number, best, log_odds, max(rivals, default=HOPELESS))
