"""Makes, from labelled names, the kinds that labels have too few of: lookalikes, namesakes, and odd numbers."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grantline.article import ListedByline, Zone
from grantline.grants.funders.ids.context import ArticleContext
from grantline.grants.funders.registry.entry import Entry, key_of
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.registry.roots import is_country
from grantline.grants.text.countries import COUNTRY_OF_WORD
from grantline.grants.text.words import Sentence
from grantline.training.funders.examples import NameExample, standing_alone

_LOOKALIKE_SHARE = 0.3
_COUNTRYLESS_SHARE = 0.3
_STRANGERS_SHARE = 0.3
_WORDS_OF_A_FULL_NAME = 3
_LEAST_WORDS_LEFT = 2
_LEAST_WORKS = 30
_OFFICES = frozenset({"ministry", "department", "bureau", "government", "academy", "commission"})
_FRAMES = (("{} ", ""), ("{}ian ", ""), ("", " of {}"), ("", ", Government of {}"))


def variants_of(example: NameExample, known: KnowledgeBase, places: dict[str, str]) -> Iterator[NameExample]:
    words = example.sentence.words[example.first : example.stop]
    others = [word for word in words if not word.country and word.stem not in places]
    if len(key_of(others).split()) < _LEAST_WORDS_LEFT or not known.named(key_of(words)):
        return
    chance = random.Random(f"{example.source} {key_of(words)}")
    invented = "Q" + "".join(chance.choices("abdeklmnorstuvz", k=7))
    placeless = " ".join(word.text for word in others)
    if len(others) < len(words) and chance.random() < _LOOKALIKE_SHARE:  # "Quolby Provincial Department of Education"
        name = " ".join(word.text if word in others else invented for word in words)
        yield standing_alone(example.source, name, None, example.article, (), weak=False)
    is_an_office = any(word.stem in _OFFICES for word in others) and bool(known.named(key_of(others)))
    is_national = others[0].stem == "national" and len(known.named(key_of(others))) > 1
    if (is_an_office or is_national) and chance.random() < 2 * _LOOKALIKE_SHARE:  # with the place in its margin
        before, after = (part.format(invented) for part in chance.choice(_FRAMES))
        sentence = Sentence(before + placeless + after, Zone.FUNDING)
        first, stop = sentence.word_range(len(before), len(before + placeless))
        yield NameExample(example.source, sentence, first, stop, None, example.article, (), weak=False)
    is_common = len({entry.country for entry in known.named(key_of(others))}) > 2
    if is_an_office and is_common and chance.random() < _COUNTRYLESS_SHARE:  # nothing says whose it is
        sentence, nowhere = Sentence(f"the {placeless}", Zone.FUNDING), ArticleContext([], ListedByline())
        yield NameExample(example.source, sentence, 1, len(sentence.words), None, nowhere, (), weak=False)
    if not example.weak and any(word.country for word in words) and chance.random() < _COUNTRYLESS_SHARE:
        name = " ".join(word.text for word in words if not word.country)
        yield standing_alone(example.source, name, example.number, example.article, example.fundrefs, weak=False)


def with_strangers_numbers(examples: Sequence[NameExample], known: KnowledgeBase) -> Iterator[NameExample]:
    """A full name that only one funder has means that funder, whoever usually issues such numbers."""
    numbers = [example.number for example in examples if example.number]
    chance = random.Random(0)
    for example in examples:
        key = key_of(example.sentence.words[example.first : example.stop])
        namesakes = known.named(key) if len(key.split()) >= _WORDS_OF_A_FULL_NAME else ()
        is_plain = len(namesakes) == 1 and namesakes[0].fundref in example.fundrefs
        if is_plain and example.number and chance.random() < _STRANGERS_SHARE:
            yield example._replace(number=chance.choice(numbers), fundrefs=(str(namesakes[0].fundref),))


def namesakes_in(known: KnowledgeBase) -> Iterator[NameExample]:
    """Each name that several countries have, with each country in its address or, for an office, in the byline."""
    word_of = {country: word.upper() for word, country in reversed(COUNTRY_OF_WORD.items())}
    by_name: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in known.registry.entries():  # the most credited first
        if entry.fundref and entry.country in word_of and entry.weight >= _LEAST_WORKS:
            for key in entry.keys:
                name = " ".join(stem.title() for stem in key.split() if not is_country(stem))
                if " " in name and name.isascii():
                    by_name[name].setdefault(str(entry.country), entry)
    for name, namesakes in by_name.items():
        for country, entry in namesakes.items() if len(namesakes) > 1 else ():
            places: list[tuple[str, tuple[str, ...]]] = [(f", {word_of[country]}", ())]
            if not _OFFICES.isdisjoint(name.lower().split()):
                places.append(("", (word_of[country],)))
            for address, affiliations in places:
                sentence = Sentence(f"the {name}{address}", Zone.FUNDING)
                article = ArticleContext([], ListedByline(affiliations=affiliations))
                stop = 1 + len(name.split())
                yield NameExample(name, sentence, 1, stop, None, article, (str(entry.fundref),), weak=False)
