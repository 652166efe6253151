"""Changes labelled names into those that labels have too few of: an unregistered lookalike, and a name without its
country."""

import random
from collections.abc import Iterator

from grantline.grants.funders.registry.entry import key_of
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.text.words import Word
from grantline.training.funders.examples import NameExample, standing_alone

_LOOKALIKE_SHARE = 0.3
_COUNTRYLESS_SHARE = 0.3
_LEAST_WORDS_LEFT = 2


def variants_of(example: NameExample, known: KnowledgeBase, places: dict[str, str]) -> Iterator[NameExample]:
    words = example.sentence.words[example.first : example.stop]
    others = [word for word in words if not word.country and word.stem not in places]
    if len(others) == len(words) or len(key_of(others).split()) < _LEAST_WORDS_LEFT or not known.named(key_of(words)):
        return
    source, article = example.source, example.article
    chance = random.Random(f"{source} {key_of(words)}")
    if chance.random() < _LOOKALIKE_SHARE:  # "Quolby Provincial Department of Education"
        invented = "Q" + "".join(chance.choices("abdeklmnorstuvz", k=7))
        name = " ".join(word.text if word in others else invented for word in words)
        yield standing_alone(source, name, None, article, (), weak=False)
    if not example.weak and any(word.country for word in words) and chance.random() < _COUNTRYLESS_SHARE:
        yield standing_alone(source, _without_countries(words), example.number, article, example.fundrefs, weak=False)


def _without_countries(words: list[Word]) -> str:
    return " ".join(word.text for word in words if not word.country)
