"""Chooses, for each number, the mention that is its funder."""

from typing import Final, NamedTuple

from grantline.grants.funders.mentions import Mention, MentionIndex
from grantline.grants.links.features import link_choices
from grantline.grants.links.layout import Layout, starting_before
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.ranker import HOPELESS, Choice, Ranker
from grantline.grants.text.passages import Passage

_MAX_BEFORE: Final = 8
_MAX_AFTER: Final = 4
_MAX_BODIES: Final = 4


class Link(NamedTuple):
    """A link ties a number to the mention that is likeliest to be its funder, however unlikely."""

    number: Number
    mention: Mention | None
    log_odds: float
    ranked: list[tuple[Mention, float]]  # all that were weighed, the likeliest first, each with its log-odds
    layout: Layout


class Contest(NamedTuple):
    """A contest holds the mentions that could be a number's funder, and what the ranker sees of each."""

    number: Number
    options: list[Mention]
    choices: list[Choice]
    layout: Layout


def link_funders(numbers: dict[Passage, list[Number]], mentions: MentionIndex, ranker: Ranker) -> list[Link]:
    contests = link_contests(numbers, mentions)
    scores = iter(ranker.scores([choice for contest in contests for choice in contest.choices]))
    return [_best_link(contest, [next(scores) for _ in contest.options]) for contest in contests]


def link_contests(numbers: dict[Passage, list[Number]], mentions: MentionIndex, first: int = 0) -> list[Contest]:
    """They are numbered from `first` on."""
    contests: list[Contest] = []
    for passage, in_passage in numbers.items():
        layout = Layout(passage.sentence, mentions.of(passage), in_passage)
        for number in in_passage:
            options = _options(number, layout, passage, mentions)
            choices = link_choices(number, options, layout, mentions.knowledge_base, first + len(contests))
            contests.append(Contest(number, options, choices, layout))
    return contests


def _options(number: Number, layout: Layout, passage: Passage, mentions: MentionIndex) -> list[Mention]:
    """A number's nearest mentions, strong ones a little further off, and if need be those of the sentence before."""
    here, strong = layout.mentions, layout.strong
    start, end = starting_before(here, number.first_word), starting_before(here, number.stop_word)
    # The "ANR" of an ANR number says no more than the format does.
    inside = [mention for mention in here[start:end] if mention.span.known and not number.implied]
    options = (here[max(0, start - _MAX_BEFORE) : start] + inside)[-_MAX_BEFORE:] + here[end : end + _MAX_AFTER]
    bodies_before = starting_before(layout.bodies, number.first_word)
    options += layout.bodies[max(0, bodies_before - _MAX_BODIES) : bodies_before]
    nearer = starting_before(strong, here[max(0, start - _MAX_BEFORE)].span.first_word) if here else 0
    options += strong[max(0, nearer - 2) : nearer]
    if number in layout.counterparts:
        first, stop = layout.counterparts[number]
        options += layout.bodies[starting_before(layout.bodies, first) : starting_before(layout.bodies, stop)]
    if not bodies_before:
        options += strong[: _MAX_AFTER + 3]
        options += [mention for mention in mentions.before(passage) if mention.strong][-3:]
    return list(dict.fromkeys(options))


def _best_link(contest: Contest, scores: list[float]) -> Link:
    order = sorted(range(len(scores)), key=lambda index: -scores[index])
    ranked = [(contest.options[index], scores[index]) for index in order]
    if not ranked:
        return Link(contest.number, None, HOPELESS, [], contest.layout)
    return Link(contest.number, ranked[0][0], ranked[0][1], ranked, contest.layout)
