"""Chooses the mentions that are credited as funders without a number."""

from math import log
from typing import Final, NamedTuple

from grantline.article import Zone
from grantline.grants.credits.features import CreditContext, credit_choices
from grantline.grants.credits.items import with_items
from grantline.grants.funders.mentions import Mention, MentionIndex
from grantline.grants.links.linking import Link
from grantline.grants.scoring.ranker import Choice, Ranker, probability
from grantline.grants.text.denial import is_denied
from grantline.grants.text.passages import Passage, speaks_of_own_work
from grantline.grants.text.words import Sentence

_CREDIT_BAR: Final = 0.5
_RIVALS_SHARE: Final = 0.5
_NEGLIGIBLE: Final = 0.02
_SUREST: Final = 0.999


class CreditedMention(NamedTuple):
    """A credited mention names a funder, with the log-odds that it does."""

    mention: Mention
    log_odds: float


class CreditContest(NamedTuple):
    """A credit contest holds a sentence's mentions that no number has taken, and what the ranker sees of each."""

    options: list[Mention]
    choices: list[Choice]


def find_credits(
    passages: list[Passage], mentions: MentionIndex, links: list[Link], ranker: Ranker
) -> list[CreditedMention]:
    contests = credit_contests(passages, mentions, links)
    scores = iter(ranker.scores([choice for contest in contests for choice in contest.choices]))
    credited = []
    for contest in contests:
        credited += _best_mentions({mention: probability(next(scores)) for mention in contest.options})
    return credited


def credit_contests(
    passages: list[Passage], mentions: MentionIndex, links: list[Link], first: int = 0
) -> list[CreditContest]:
    """Their choices are numbered from `first` on."""
    by_sentence: dict[Sentence, list[Link]] = {}
    for link in links:
        by_sentence.setdefault(link.number.sentence, []).append(link)
    contests = []
    for passage in passages:
        if passage.zone is not Zone.DISCLOSURE or speaks_of_own_work(passage.text):
            sentence, named = passage.sentence, mentions.of(passage)
            context = CreditContext(sentence, named, by_sentence.get(sentence, []))
            if options := [each for each in with_items(sentence, named, context.items) if context.is_free(each)]:
                contests.append(CreditContest(options, credit_choices(options, context, first)))
                first += len(options)
    return contests


def _best_mentions(chances: dict[Mention, float]) -> list[CreditedMention]:
    """Doubt about where a name ends is not doubt that it is credited, so overlapping rivals add to the best one."""
    left = sorted([each for each in chances if chances[each] > _NEGLIGIBLE], key=lambda each: -chances[each])
    chosen = []
    while left:
        best = left[0]
        rivals = min(1.0, sum([chances[each] for each in left[1:] if each.overlaps(best)]))
        pooled = min(_SUREST, chances[best] + _RIVALS_SHARE * rivals * (1 - chances[best]))
        left = [each for each in left if not each.overlaps(best)]
        if pooled >= _CREDIT_BAR and not is_denied(best.sentence, best.span.first_word):
            chosen.append(CreditedMention(best, log(pooled / (1 - pooled))))
    return sorted(chosen, key=lambda each: each.mention.span.first_word)
