"""Chooses, for each number, the mention that is its funder."""

from typing import NamedTuple

from grantline.grants.funders.mentions import Mention, MentionIndex
from grantline.grants.links.features import link_choices, link_options
from grantline.grants.links.sketch import sketch_of
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.ranker import HOPELESS, Choice, Ranker
from grantline.grants.text.passages import Passage


class Link(NamedTuple):
    """A link ties a number to the mention that is likeliest to be its funder, however unlikely."""

    number: Number
    mention: Mention | None
    log_odds: float
    rival_log_odds: float  # of the likeliest other name


class Contest(NamedTuple):
    """A contest holds the mentions that could be a number's funder, and what the ranker sees of each."""

    number: Number
    options: list[Mention]
    choices: list[Choice]


def link_funders(numbers: dict[Passage, list[Number]], mentions: MentionIndex, ranker: Ranker) -> list[Link]:
    contests = link_contests(numbers, mentions)
    scores = iter(ranker.scores([choice for contest in contests for choice in contest.choices]))
    return [_best_link(number, options, [next(scores) for _ in options]) for number, options, _ in contests]


def link_contests(numbers: dict[Passage, list[Number]], mentions: MentionIndex, first: int = 0) -> list[Contest]:
    """They are numbered from `first` on."""
    contests: list[Contest] = []
    for passage, in_passage in numbers.items():
        sketch = sketch_of(passage.sentence, mentions.of(passage), in_passage)
        for number in in_passage:
            options = link_options(number, passage, mentions)
            choices = link_choices(number, options, sketch, mentions.directory, first + len(contests))
            contests.append(Contest(number, options, choices))
    return contests


def _best_link(number: Number, options: list[Mention], scores: list[float]) -> Link:
    if not options:
        return Link(number, None, HOPELESS, HOPELESS)
    log_odds = max(scores)
    best = options[scores.index(log_odds)]
    rivals = [scores[index] for index, mention in enumerate(options) if not mention.overlaps(best)]
    return Link(number, best, log_odds, max(rivals) if rivals else HOPELESS)
