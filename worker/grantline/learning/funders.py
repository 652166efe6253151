"""Learns new funders, new names of known ones, and the shapes of their numbers, where articles agree on them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from grantline.grants.finder import Finder
from grantline.grants.funders.ids.usage import ALL, Sighting, Usage, count_usage
from grantline.grants.funders.registry.entry import Entry, identifier_of, name_key, ordered_key
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.learning.adjustment import WITNESSES
from grantline.learning.verdicts import Naming, Verdict

_MAJORITY = 2  # times as many as say otherwise
_REGISTRYS_VOTES = 2  # for the funder that a name is registered for


def learn_funders(verdicts: Sequence[Verdict], finder: Finder) -> tuple[KnowledgeBase, Usage]:
    """The finder's knowledge base and usage, with what the verdicts add."""
    namings = [_distinct(verdict.namings) for verdict in verdicts]
    meanings = _agreed_meanings(namings, finder)
    knowledge_base = finder.knowledge_base.extended(_additions(namings, meanings))
    sightings = []
    for of_article in namings:
        for name, funder, number in of_article:
            key = name_key(name)
            if meanings.get(key) == _identity(funder):
                sightings.append(Sighting(key, _listed(funder, knowledge_base), number))
    return knowledge_base, finder.stages.usage.plus(count_usage(sightings, knowledge_base))


def _distinct(namings: list[Naming]) -> list[Naming]:
    """An article is one witness to a name, however many numbers it gives with it."""
    return list({name_key(naming.name): naming for naming in namings if name_key(naming.name)}.values())


def _identity(funder: Entry) -> str:
    """Two people seldom type an unregistered funder's name alike."""
    return funder.fundref or funder.ror or name_key(funder.name)


def _agreed_meanings(namings: list[list[Naming]], finder: Finder) -> dict[str, str]:
    """The funder of each name that the verdicts settle. What the name has meant so far votes too."""
    votes = defaultdict[str, Counter[str]](Counter)
    funders = {}
    for of_article in namings:
        for name, funder, _ in of_article:
            votes[name_key(name)][_identity(funder)] += 1
            funders[_identity(funder)] = funder
    meanings = {}
    for key, counted in votes.items():
        [(identity, count)] = counted.most_common(1)
        against = counted.total() - count + _earlier_votes_against(key, funders[identity], finder)
        if count >= WITNESSES and count >= _MAJORITY * against:
            meanings[key] = identity
    return meanings


def _earlier_votes_against(key: str, funder: Entry, finder: Finder) -> int:
    known = finder.knowledge_base
    namesakes = known.named(key)
    is_anothers = bool(namesakes) and not any(known.alike(funder, each) for each in namesakes)
    used = [
        (known.get(label), count) for label, count in finder.linker.retriever.usage.of_name(key).items() if label != ALL
    ]
    return _REGISTRYS_VOTES * is_anothers + sum(
        count for entry, count in used if entry and not known.alike(funder, entry)
    )


def _additions(namings: list[list[Naming]], meanings: dict[str, str]) -> list[Entry]:
    funders: dict[str, Entry] = {}
    for of_article in namings:
        for name, funder, _ in of_article:
            identity = _identity(funder)
            if meanings.get(name_key(name)) == identity:
                earlier = funders.get(identity, funder)
                funders[identity] = earlier._replace(keys=list(dict.fromkeys([*earlier.keys, ordered_key(name)])))
    return list(funders.values())


def _listed(funder: Entry, knowledge_base: KnowledgeBase) -> Entry | None:
    namesakes = knowledge_base.named(name_key(funder.name))
    same = (entry for entry in namesakes if _identity(entry) == _identity(funder))
    return knowledge_base.get(identifier_of(funder)) or next(same, None)
