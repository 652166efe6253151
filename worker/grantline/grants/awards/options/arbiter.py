"""Chooses among a number's options."""

from typing import Final, NamedTuple

from grantline.grants.awards.options.features import option_choices
from grantline.grants.awards.options.shortlist import Option
from grantline.grants.funders.ids.linker import Retriever
from grantline.grants.links.linking import Link
from grantline.grants.scoring.ranker import Ranker, probability

# A programme and its owner may both be right. Of the two, the one with an id is of more use.
_WORTH_WITHOUT_AN_ID: Final = 0.5
# Below about one chance in twelve, naming no funder is more useful than naming this one.
_LEAST_LOG_ODDS: Final = -2.5


class Weighed(NamedTuple):
    """A weighed option has the log-odds that the number is a grant of its funder, with the right id if it has one."""

    option: Option
    log_odds: float


def arbitrate(link: Link, options: list[Option], retriever: Retriever, ranker: Ranker) -> list[Weighed]:
    """The options that are worth naming, the best first."""
    scores = ranker.scores(option_choices(link, options, retriever, 0))
    weighed = [Weighed(option, scores[place]) for place, option in enumerate(options)]
    likely = [each for each in weighed if max(each.log_odds, each.option.link_log_odds) >= _LEAST_LOG_ODDS]
    return sorted(likely, key=_worth, reverse=True)


def _worth(weighed: Weighed) -> float:
    return probability(weighed.log_odds) * (1.0 if weighed.option.entry else _WORTH_WITHOUT_AN_ID)
