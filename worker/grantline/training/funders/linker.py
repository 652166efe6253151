"""Labelled names → the linker: its ranker, the usage of names and numbers, and the words that tell a country."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grantline.grants.funders.ids.candidates import Candidate
from grantline.grants.funders.ids.linker import Learned, Linker, Retriever
from grantline.grants.funders.ids.resolver import Resolver, contest
from grantline.grants.funders.ids.usage import ALL, Sighting, Usage, count_usage
from grantline.grants.funders.registry.entry import Entry, key_of
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.registry.roots import is_country
from grantline.grants.scoring.ranker import Choice
from grantline.training.funders.examples import NameExample
from grantline.training.funders.variants import namesakes_in, variants_of, with_strangers_numbers
from grantline.training.grants.fitting.examples import FOLDS, Example, fold_of
from grantline.training.grants.fitting.ranker import cross_fit_ranker

# A dozen funders have a third of all credits, and would be all that the ranker learns.
_MOST_OF_ONE_NAME = 6
_CLEAR_LEAD = 0.9
_LABELS_TO_OVERRULE = 3
_NAMED_IN_FULL = 0.9
_LEAST_FUNDERS_OF_A_PLACE = 3
_LEAST_SHARE_OF_A_PLACE = 0.9
_LEAST_NUMBERS_OF_A_SHAPE = 2


class Linkers(NamedTuple):
    """What the linker learned from all examples, and for each fold what it learned without it."""

    whole: Learned
    without: list[Learned]


def fit_linker(examples: Sequence[NameExample], known: KnowledgeBase) -> Linkers:
    places = fit_places(known)
    labelled = _usage([example for example in examples if not example.weak], known)
    trusted: list[NameExample] = []
    doubtful: list[NameExample] = []
    for example in examples:
        if not (example.weak and _is_mistagged(example, labelled, known)):
            trusted.append(example)
        elif not example.article.byline.affiliations and known.get(example.fundrefs[0]):
            doubtful.append(example)  # not counted as usage, but it teaches how little a name alone proves
    usages = [_usage([each for each in trusted if fold_of(each.source) != fold], known) for fold in range(FOLDS)]
    contests = _contests(trusted, doubtful, usages, known, places)
    whole, without = cross_fit_ranker(list(contests), "names of funders", exclusive=True)
    return Linkers(
        Learned(whole, _usage(trusted, known), places),
        [Learned(ranker, usage, places) for ranker, usage in zip(without, usages, strict=True)],
    )


def fit_places(known: KnowledgeBase) -> dict[str, str]:
    """Mostly towns and regions, and some words of a language."""
    countries: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entry in known.registry.entries():
        for stem in {stem for key in entry.keys if " " in key for stem in key.split()} if entry.country else ():
            countries[stem][str(entry.country)] += 1
    commonest = {stem: counts.most_common(1)[0] for stem, counts in sorted(countries.items()) if not is_country(stem)}
    return {
        stem: country
        for stem, (country, count) in commonest.items()
        if count >= max(_LEAST_FUNDERS_OF_A_PLACE, _LEAST_SHARE_OF_A_PLACE * countries[stem].total())
    }


def is_right(entry: Entry, fundrefs: Sequence[str], known: KnowledgeBase) -> bool:
    return any(listed and known.alike(entry, listed) for listed in map(known.get, fundrefs))


def linker_figures(examples: Sequence[NameExample], linker: Linker) -> dict[str, float]:
    given = right = 0
    for example in examples:
        resolver = Resolver(linker, example.article.spelt_out, example.article.byline)
        if entry := resolver.resolve(example.sentence, example.first, example.stop, example.number).entry:
            given += 1
            right += is_right(entry, example.fundrefs, linker.retriever.known)
    registered = sum(bool(example.fundrefs) for example in examples)
    precision, recall = (round(right / max(whole, 1), 4) for whole in (given, registered))
    return {"names": len(examples), "precision": precision, "recall": recall}


def _contests(
    examples: Sequence[NameExample],
    doubtful: Sequence[NameExample],
    usages: Sequence[Usage],
    known: KnowledgeBase,
    places: dict[str, str],
) -> Iterator[Example]:
    """Each example sees the usage of the other folds only, as a new article will."""
    chosen = _thinned(examples)
    variants = [variant for example in chosen for variant in variants_of(example, known, places)]
    chosen += [*variants, *with_strangers_numbers(chosen, known)]
    chosen += [*_thinned(doubtful), *namesakes_in(known)]
    for fold, usage in enumerate(usages):
        retriever = Retriever(known, usage, places)
        for position, example in enumerate(chosen):
            sentence, span = example.sentence, (example.first, example.stop)
            if fold_of(example.source) == fold and (shortlist := retriever.shortlist(sentence, *span)):
                if shortlist.is_settled and example in doubtful:
                    continue
                candidates, choices = contest(retriever, shortlist, sentence, span, example.number, example.article)
                best = _best(candidates, example.fundrefs, known)
                for candidate, choice in zip(candidates, choices, strict=True):
                    yield Example(Choice(position, choice.parts), candidate is best, fold)


def _best(candidates: list[Candidate], fundrefs: Sequence[str], known: KnowledgeBase) -> Candidate | None:
    """Of the right ones, the one that the name fits best. A listed funder's part is right only if it is named."""

    def is_eligible(candidate: Candidate) -> bool:
        above = {each for fundref in fundrefs for each in known.lineage(fundref)}
        is_named = candidate.coverage >= _NAMED_IN_FULL or candidate.entry.fundref in above
        return is_named and is_right(candidate.entry, fundrefs, known)

    return max(
        filter(is_eligible, candidates),
        key=lambda each: (round(each.fit, 1), not each.entry.retired, not each.entry.folded, each.entry.weight),
        default=None,
    )


def _usage(examples: Sequence[NameExample], known: KnowledgeBase) -> Usage:
    """An article counts once for a name and once for a number, by its label before its tag."""
    names: dict[tuple[str, str], Sighting] = {}
    numbers: dict[tuple[str, str], Sighting] = {}
    for example in sorted(examples, key=lambda example: example.weak):
        key, funder = _key(example), _meant(example, known)
        names.setdefault((example.source, key), Sighting(key, funder))
        if example.number:
            numbers.setdefault((example.source, example.number.text), Sighting("", funder, example.number.text))
    usage = count_usage([*names.values(), *numbers.values()], known)
    shapes = {shape: counts for shape, counts in usage.shapes.items() if counts[ALL] >= _LEAST_NUMBERS_OF_A_SHAPE}
    return Usage(usage.names, shapes)


def _meant(example: NameExample, known: KnowledgeBase) -> Entry | None:
    """ "NIH" means the NIH, though the label has the institute that the number tells."""
    named = [entry for entry in known.named(_key(example)) if is_right(entry, example.fundrefs, known)]
    listed = [entry for entry in map(known.get, example.fundrefs) if entry]
    return max(named or listed, key=lambda entry: (not entry.retired, entry.weight), default=None)


def _is_mistagged(example: NameExample, labelled: Usage, known: KnowledgeBase) -> bool:
    """Publishers' systems often pick a namesake. What a name means is asked of the labels, or else of the registry."""
    key, tagged = _key(example), known.get(example.fundrefs[0])
    if tagged is None:
        return True
    if labelled.of_name(key).get(ALL, 0) >= _LABELS_TO_OVERRULE:
        return not is_right(tagged, list(labelled.of_name(key)), known)
    namesakes = known.named(key) if " " in key else ()
    works = sorted(entry.weight for entry in namesakes)
    if len({entry.country for entry in namesakes}) > 2 and works[-1] < _CLEAR_LEAD * sum(works):
        return True  # any "Ministry of Health"
    has_its_words = any(set(key.split()) <= set(own.split()) for own in tagged.keys)
    return bool(namesakes) and not has_its_words and not any(known.alike(entry, tagged) for entry in namesakes)


def _thinned(examples: Sequence[NameExample]) -> list[NameExample]:
    alike: defaultdict[tuple[str, tuple[str, ...]], dict[str, NameExample]] = defaultdict(dict)
    for example in random.Random(0).sample(examples, len(examples)):
        alike[_key(example), example.fundrefs].setdefault(example.source, example)
    return [example for _, group in sorted(alike.items()) for example in list(group.values())[:_MOST_OF_ONE_NAME]]


def _key(example: NameExample) -> str:
    return key_of(example.sentence.words[example.first : example.stop])
