"""Learns the names of funders that no registry has."""

from collections import Counter
from collections.abc import Iterable

from grantline.grants.funders.registry.entry import name_key
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.training.grants.corpus.documents import Document

# A name from one article only would be known in training and never again, which teaches the models to lean on it.
_MIN_ARTICLES_FOR_A_BARE_NAME = 3


def fit_knowledge_base(documents: Iterable[Document], registry: KnowledgeBase) -> KnowledgeBase:
    """The knowledge base, with the names that the documents often credit and that it lacks."""
    articles: Counter[str] = Counter()
    for document in documents:
        labelled = [label.funder for label in document.truth.grants if label.funder] + list(document.funders or ())
        articles.update({name_key(name) for name in labelled})
    frequent = [key for key, count in articles.items() if count >= _MIN_ARTICLES_FOR_A_BARE_NAME]
    return registry.extended([], [key for key in frequent if not registry.named(key)])
