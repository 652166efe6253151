"""Chooses the names that are credited as funders without a number."""

from typing import Any, Final, NamedTuple

from grantline.article import Zone
from grantline.grants.credits.context import CreditContext
from grantline.grants.credits.features import TaggedName, credit_choices
from grantline.grants.credits.tagging.chances import tag_names
from grantline.grants.credits.tagging.lattice import lattices
from grantline.grants.funders.mentions import Mention, MentionIndex
from grantline.grants.funders.registry.entry import name_hash
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.spans import NameSpan
from grantline.grants.links.linking import Link
from grantline.grants.scoring.ranker import Linear, Ranker, logit, probability
from grantline.grants.text.denial import is_denied
from grantline.grants.text.passages import Passage, speaks_of_own_work
from grantline.grants.text.words import Sentence, Span

_CREDIT_BAR: Final = 0.35  # finding an id is costly, and seldom saves a name that is below it
_LEAST_DOUBT: Final = 0.001


class CreditModel:
    """A credit model has a tagger that proposes names, and a ranker that judges them."""

    def __init__(self, tagger: Linear, ranker: Ranker) -> None:
        self.tagger, self.ranker = tagger, ranker

    @staticmethod
    def from_parts(parts: dict[str, Any], name: str) -> "CreditModel":
        return CreditModel(Linear(parts[f"{name}.tagger"], 0.0), Ranker.from_parts(parts, name))

    def parts(self, name: str) -> dict[str, Any]:
        """As members of a model file."""
        return {f"{name}.tagger": self.tagger.weights, **self.ranker.parts(name)}


class CreditedMention(NamedTuple):
    """A credited mention names a funder."""

    mention: Mention
    log_odds: float  # that there is a credit here, wherever its name starts and ends
    exact_log_odds: float  # that it is this very span


def find_credits(
    passages: list[Passage], mentions: MentionIndex, links: list[Link], model: CreditModel
) -> list[CreditedMention]:
    contexts = credit_contexts(passages, mentions, links)
    names: list[TaggedName] = []
    for context in contexts:
        for lattice in lattices(context, mentions.knowledge_base):
            names += tagged_names(tag_names(lattice, model.tagger), context, mentions.knowledge_base)
    choices = credit_choices(names, contexts, 0)
    contests: dict[int, dict[Mention, float]] = {}
    for position, score in enumerate(model.ranker.scores(choices)):
        contests.setdefault(choices[position].contest, {})[names[position].mention] = probability(score)
    return [credited for chances in contests.values() for credited in _best_mentions(chances)]


def credit_contexts(passages: list[Passage], mentions: MentionIndex, links: list[Link]) -> list[CreditContext]:
    by_sentence: dict[Sentence, list[Link]] = {}
    for link in links:
        by_sentence.setdefault(link.number.sentence, []).append(link)
    return [
        CreditContext(passage.sentence, mentions.of(passage), by_sentence.get(passage.sentence, []))
        for passage in passages
        if passage.zone is not Zone.DISCLOSURE or speaks_of_own_work(passage.text)
    ]


def tagged_names(chances: dict[Span, float], context: CreditContext, known: KnowledgeBase) -> list[TaggedName]:
    return [TaggedName(_mention_at(span, context, known), chance, context) for span, chance in chances.items()]


def _mention_at(span: Span, context: CreditContext, known: KnowledgeBase) -> Mention:
    """The tagger is not bound to the mentions that the earlier stages had."""
    first, stop = span
    if same := context.mention_at(first, stop):
        return same
    inner, outer, acronym = [], [], None
    for other in context.mentions_near(first, stop):
        start, end = other.span.first_word, other.span.stop_word
        if first <= start and end <= stop:
            inner.append(other.span)
        elif start <= first and stop <= end:
            outer.append(other.span)
        if end == stop:
            acronym = acronym or other.acronym
    entries = known.find(name_hash(context.sentence.words[first:stop]))
    mention = Mention(context.sentence, NameSpan(first, stop, entries), acronym)
    mention.inner, mention.outer = inner, outer
    return mention


def _best_mentions(chances: dict[Mention, float]) -> list[CreditedMention]:
    """Doubt about where a name ends is not doubt that it is credited, so overlapping rivals add to the best one."""
    left = sorted(chances, key=lambda each: -chances[each])
    chosen = []
    while left:
        best = left[0]
        pooled = sum([chances[each] for each in left if each.overlaps(best)], 0.0)
        left = [each for each in left if not each.overlaps(best)]
        if pooled >= _CREDIT_BAR and not is_denied(best.sentence, best.span.first_word):
            chosen.append(CreditedMention(best, logit(pooled, _LEAST_DOUBT), logit(chances[best], _LEAST_DOUBT)))
    return sorted(chosen, key=lambda each: each.mention.span.first_word)
