"""Chooses the funder that a name means in one article, or none, and says how likely it is to be right."""

import html
from math import fsum
from typing import Final, NamedTuple

from grantline.article import Byline, Zone
from grantline.grants.funders.ids.candidates import Candidate
from grantline.grants.funders.ids.context import ArticleContext, Context, kind_of
from grantline.grants.funders.ids.linker import Linker, Retriever, Shortlist
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.ranker import Choice, probability
from grantline.grants.text.words import Sentence, Span

_ANSWER_BAR: Final = 0.6
_BARE_ANSWER_BAR: Final = 0.85  # for a tag's name with no id and no byline, which no evidence can bear out
_RUNNERS_UP: Final = 3
_RUNNER_UP_BAR: Final = 0.02
# A publisher's id is wrong about once in twenty-five, and then there is a handful of funders that it could have been.
_TAG_ODDS: Final = 50.0
_UNFORESEEN: Final = 0.1  # of the chance that no candidate is right, what goes to a tagged id under another name
_LEAST_CHANCE: Final = 0.002
_KINDS_TO_REMEMBER: Final = 100

Ranking = list[tuple[Entry, float]]  # funders with their chances


class Resolution(NamedTuple):
    """A resolution names the funder only if it is likely enough. `chance` is that of the best one either way."""

    entry: Entry | None
    chance: float
    runners_up: Ranking  # other funders, the likeliest first


class Resolver:
    """A resolver serves one article, whose other funders and authors' countries are evidence too."""

    def __init__(self, linker: Linker, mentions: list[Mention], byline: Byline) -> None:
        self._linker, self._article = linker, ArticleContext(mentions, byline)
        self.retriever = linker.retriever
        # A funder's numbers mostly come in a row, or each in a tag of its own, and are of one kind.
        self._rankings: dict[tuple[Sentence, Span, str], Ranking] = {}
        self._bare_names: dict[str, Sentence] = {}

    def resolve(
        self, sentence: Sentence, first: int, stop: int, number: Number | None, tagged_id: str | None = None
    ) -> Resolution:
        """The name is a span of the sentence's words. A publisher's `tagged_id` is evidence, and can be outweighed."""
        kind = kind_of(number)
        asked = (sentence, (first, stop), kind)
        if (pooled := self._rankings.get(asked)) is None:
            pooled = self._rankings[asked] = self._ranking(sentence, (first, stop), number, kind)
        if tagged := self.retriever.known.get(tagged_id):
            pooled = self._with_tag(pooled, tagged)
        best, chance = pooled[0] if pooled else (None, 0.0)
        is_answer = chance >= _ANSWER_BAR
        if is_answer and chance < _BARE_ANSWER_BAR and best is not tagged:
            is_answer = not self._article.has_only(sentence, first, stop)
        runners_up = [each for each in pooled[is_answer:] if each[1] >= _RUNNER_UP_BAR][:_RUNNERS_UP]
        return Resolution(best if is_answer else None, chance, runners_up)

    def resolve_name(self, name: str, number: Number | None = None, tagged_id: str | None = None) -> Resolution:
        """For a name that stands alone, as in a tag."""
        if (sentence := self._bare_names.get(name)) is None:
            unescaped = html.unescape(name)  # publishers often escape twice
            sentence = self._bare_names[name] = Sentence(unescaped, Zone.FUNDING)
        return self.resolve(sentence, 0, len(sentence.words), number, tagged_id)

    def _ranking(self, sentence: Sentence, span: Span, number: Number | None, kind: str) -> Ranking:
        """Most names are settled ones, and then only the kind of number can change the ranking."""
        shortlist = self.retriever.shortlist(sentence, span[0], span[1])
        if shortlist is None:
            return []
        if kind in shortlist.rankings:
            return shortlist.rankings[kind]
        candidates, choices = contest(self.retriever, shortlist, sentence, span, number, self._article)
        chances = [probability(score) for score in self._linker.ranker.scores(choices)]
        total = max(1.0, fsum(chances))
        ranking = self._pooled([(each.entry, chances[position] / total) for position, each in enumerate(candidates)])
        if shortlist.is_settled and len(shortlist.rankings) < _KINDS_TO_REMEMBER:
            shortlist.rankings[kind] = ranking
        return ranking

    def _pooled(self, ranked: Ranking) -> Ranking:
        """Doubt between a funder's two ids, or between it and its parent, is not doubt about who paid."""
        left, pooled = sorted(ranked, key=_by_chance), []
        while left and left[0][1] >= _LEAST_CHANCE:
            best = left[0][0]
            chance, left = self._taken_by(best, left)
            pooled.append((best, chance))
        return sorted(pooled, key=_by_chance)

    def _with_tag(self, pooled: Ranking, tagged: Entry) -> Ranking:
        """Bayes' rule, with what the name says as the prior."""
        by_name, others = self._taken_by(tagged, pooled)
        of_none = max(0.0, 1 - fsum([chance for _, chance in pooled]))
        odds = _TAG_ODDS * (by_name + _UNFORESEEN * of_none + _LEAST_CHANCE)
        total = odds + 1 - by_name
        return sorted([(tagged, odds / total), *[(entry, chance / total) for entry, chance in others]], key=_by_chance)

    def _taken_by(self, funder: Entry, ranking: Ranking) -> tuple[float, Ranking]:
        """The chance of all that are one with this funder, and the others."""
        chances, others = [], []
        for entry, chance in ranking:
            if self.retriever.known.alike(entry, funder):
                chances.append(chance)
            else:
                others.append((entry, chance))
        return fsum(chances), others


def contest(
    retriever: Retriever,
    shortlist: Shortlist,
    sentence: Sentence,
    span: Span,
    number: Number | None,
    article: ArticleContext,
) -> tuple[list[Candidate], list[Choice]]:
    """The candidates for a name, and what the ranker sees of each. Training calls this too."""
    context = Context(sentence, span[0], span[1], number, None if shortlist.is_settled else article)
    shapes = context.shapes(retriever.usage)
    candidates = shortlist.candidates(context.countries(shortlist.query), retriever.issuers(shapes), retriever)
    of_context = context.features(candidates, shapes, retriever.known)
    return candidates, [Choice(0, [each.features, of_context[position]]) for position, each in enumerate(candidates)]


def _by_chance(ranked: tuple[Entry, float]) -> float:
    return -ranked[1]
