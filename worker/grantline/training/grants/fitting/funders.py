"""Learns the names of funders that no registry has, and which countries use which shapes of number."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from grantline.grants.funders.registry.entry import name_key
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.numbers.number import Number
from grantline.training.grants.corpus.documents import Document

# A name from one article only would be known in training and never again, which teaches the models to lean on it.
_MIN_ARTICLES_FOR_A_BARE_NAME = 3
_MIN_NUMBERS_FOR_A_PREFIX = 5
_SMOOTHING = 2.0


def fit_directory(documents: Iterable[Document], registry: KnowledgeBase) -> KnowledgeBase:
    """The knowledge base, with the names that the documents often credit and that it lacks."""
    articles: Counter[str] = Counter()
    for document in documents:
        labelled = [label.funder for label in document.truth.grants if label.funder] + list(document.funders or ())
        articles.update({name_key(name) for name in labelled})
    frequent = [key for key, count in articles.items() if count >= _MIN_ARTICLES_FOR_A_BARE_NAME]
    return registry.extended([], [key for key in frequent if not registry.named(key)])


def fit_country_odds(numbers: Iterable[tuple[Number, str]]) -> dict[str, dict[str, float]]:
    """From numbers with their funder's country."""
    by_prefix: defaultdict[str, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    for number, country in numbers:
        by_prefix[number.prefix][country] += 1
        overall[country] += 1
    odds = {}
    for prefix, seen in sorted(by_prefix.items()):
        if seen.total() >= _MIN_NUMBERS_FOR_A_PREFIX:
            scale = seen.total() + _SMOOTHING
            odds[prefix] = {"": round(_SMOOTHING / scale, 4)} | {
                country: round((count * overall.total() / overall[country] + _SMOOTHING) / scale, 4)
                for country, count in sorted(seen.items())
            }
    return odds
