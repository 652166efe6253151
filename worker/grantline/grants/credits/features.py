"""What the ranker of credits sees of a tagged name: its words, those that govern it, and the rest of the article."""

from math import log
from typing import Final

from mypy_extensions import mypyc_attr

from grantline.article import Zone
from grantline.grants.credits.context import FAR, NEAR, CreditContext
from grantline.grants.funders.features import mention_features
from grantline.grants.funders.mentions import Mention
from grantline.grants.scoring.ranker import Choice, Features
from grantline.grants.text.cues import FUNDING_ZONES
from grantline.grants.text.passages import speaks_of_own_work
from grantline.grants.text.words import Word

_MOST_RIVALS: Final = 100  # which keeps the cost of an endless list linear


@mypyc_attr(acyclic=True)
class TaggedName:
    """A tagged name is a mention with the tagger's chance that it is a credit, from this word to that."""

    def __init__(self, mention: Mention, chance: float, context: CreditContext) -> None:
        self.mention, self.chance, self.context = mention, chance, context
        self.key = sum([word.stem_hash for word in mention.words])


def credit_choices(names: list[TaggedName], contexts: list[CreditContext], first_contest: int) -> list[Choice]:
    """For all the names of an article, in order of position. Those that overlap are rivals."""
    choices = []
    article = _Article(names, contexts)
    sentences = {context: _sentence_features(context) for context in {name.context for name in names}}
    coverage = _coverage(names)
    for contest, rivals in enumerate(_contests(names), first_contest):
        for name in rivals:
            parts = [sentences[name.context], _place_features(name), mention_features(name.mention)]
            parts += [article.features(name, rivals), _list_features(name, coverage[name.context])]
            choices.append(Choice(contest, parts))
    return choices


def _coverage(names: list[TaggedName]) -> dict[CreditContext, list[float]]:
    """For each word, the chance that it is in a credit."""
    covered: dict[CreditContext, list[float]] = {}
    for name in names:
        if name.context not in covered:
            covered[name.context] = [0.0] * len(name.context.sketch)
        chances = covered[name.context]
        for index in range(name.mention.span.first_word, name.mention.span.stop_word):
            chances[index] += name.chance
    return covered


def _list_features(name: TaggedName, covered: list[float]) -> Features:
    """The items of a list stand or fall together."""
    span, sketch = name.mention.span, name.context.sketch
    terms: list[str] = []
    measures = [min(covered[span.first_word : span.stop_word]), max(covered[span.first_word : span.stop_word])]
    for side, index, step in (("previous", span.first_word - 1, -1), ("next", span.stop_word, 1)):
        between = ""
        while 0 <= index < len(sketch) and sketch[index] in "_,;aou()gp" and len(between) < NEAR:
            between += sketch[index]
            index += step
        mark = sketch[index] if 0 <= index < len(sketch) else ""
        chance = covered[index] if mark else 0.0
        is_listed = "a" in between or "," in between or ";" in between
        terms.append(f"{side}:{between.replace('_', '')}|{mark}|{round(2 * chance)}")
        measures += [chance if is_listed else -1.0, -1.0 if is_listed else chance, is_listed and mark in ("L", "N")]
    return Features(terms, measures)


class _Article:
    """What the article says elsewhere bears on a name."""

    def __init__(self, names: list[TaggedName], contexts: list[CreditContext]) -> None:
        self._has_funding_zone = any(context.sentence.zone is Zone.FUNDING for context in contexts)
        self._has_headings = any(context.sentence.zone in FUNDING_ZONES for context in contexts)
        self._numbers = sum([len(context.links) for context in contexts])
        self._total = 0.0
        self._by_name: dict[int, float] = {}
        self._by_sentence: dict[CreditContext, float] = {}
        for name in names:
            self._total += name.chance
            self._by_name[name.key] = self._by_name.get(name.key, 0.0) + name.chance
            self._by_sentence[name.context] = self._by_sentence.get(name.context, 0.0) + name.chance

    def features(self, name: TaggedName, rivals: list[TaggedName]) -> Features:
        zone, in_sentence = name.context.sentence.zone, self._by_sentence[name.context]
        overlapping = sum([each.chance for each in rivals if each.mention.overlaps(name.mention)], 0.0)
        log_odds = log(name.chance / max(1 - name.chance, 1e-4))
        terms = [
            f"tagged:{round(log_odds)}",
            f"article:{zone}|{self._has_headings}|{self._has_funding_zone}|{self._numbers > 0}",
        ]
        measures: list[float] = [
            log_odds,
            overlapping,
            name.chance / overlapping,
            self._by_name[name.key] - name.chance,
            in_sentence - overlapping,
            self._total - in_sentence,
            self._has_funding_zone,
            self._has_headings,
            self._numbers,
        ]
        return Features(terms, measures)


def _contests(names: list[TaggedName]) -> list[list[TaggedName]]:
    contests: list[list[TaggedName]] = []
    reach = 0
    for name in names:
        span = name.mention.span
        overlaps = bool(contests) and contests[-1][0].context is name.context and span.first_word < reach
        if overlaps and len(contests[-1]) < _MOST_RIVALS:
            contests[-1].append(name)
            reach = max(reach, span.stop_word)
        else:
            contests.append([name])
            reach = span.stop_word
    return contests


def _sentence_features(context: CreditContext) -> Features:
    words, zone, numbers = context.sentence.words, context.sentence.zone, len(context.links)
    is_own = speaks_of_own_work(context.sentence.text)
    return Features(
        [f"zone:{zone}|{numbers > 0}|{is_own}", *_small_words("sentence:", words[:FAR])],
        [zone is Zone.FUNDING, zone is Zone.ACKNOWLEDGMENTS, zone is Zone.BODY, is_own, numbers, len(words)],
    )


def _place_features(name: TaggedName) -> Features:
    mention, context = name.mention, name.context
    words, first, stop = mention.sentence.words, mention.span.first_word, mention.span.stop_word
    left, right = context.sketch_before(first), context.sketch_after(stop)
    governor, governing, source = context.governors[first], context.governing(first), context.sources[first]
    since = context.sketch_since_governor(first)
    in_brackets, in_award, pays = context.in_brackets(first), context.in_award[first], context.pays(stop - 1)
    listed = not in_brackets and left[-1:] in ("b", ",", ";", "a")
    terms = [
        f"source:{source}|{listed}|{pays}",
        f"source-end:{source}|{left[-1:]}|{right[:1]}",
        f"governor:{governing}",
        f"governor:{governing}|{mention.strong}|{left[-1:]}",
        f"since:{since[-6:]}",
        f"verb:{source}|{context.verb_after(stop)}",
        f"before-3:{left[-3:]}",
        f"after-3:{right[:3]}",
        f"between:{left[-2:]}|{right[:2]}",
        f"place:{in_brackets}|{in_award}|{mention.span.known}|{left[-1:]}",
        *_small_words("earlier:", words[max(0, first - NEAR) : first]),
        *_small_words("later:", words[stop : stop + NEAR]),
        *_small_words("purpose:", context.purpose(stop - 1)),
    ]
    measures: list[float] = [
        *context.separators_around(first),
        in_brackets,
        in_award,
        source,
        listed,
        pays,
        since.count("x"),
        any(word.country for word in words[stop + 1 : stop + 2]),
        all(word.country or not word.capitalized for word in mention.words),
        first,
        first - governor if governor >= 0 else -1,
        governor >= 0 and words[governor].mark in "sg",
        right.find("N"),
        right.find("L"),
        right.find("s"),
        left[::-1].find("N"),
        left[::-1].find("L"),
        left[::-1].find("F"),
        left[::-1].find("b"),
        left[-1:] in (",", ";", "a"),
        left[-1:] in ("u", "o", "t"),
    ]
    return Features(terms, measures)


def _small_words(prefix: str, words: list[Word]) -> list[str]:
    return [prefix + each for each in dict.fromkeys([word.folded for word in words if not word.capitalized])]
