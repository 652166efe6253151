"""Learns which funders the model will know, and which countries use which shapes of number."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from grantline.grants.funders.directory import Directory, Entry, name_hash, name_key
from grantline.grants.funders.registries import fundref_id
from grantline.grants.funders.spans import find_spans
from grantline.grants.numbers.formats import FORMATS
from grantline.grants.numbers.institutes import INSTITUTES
from grantline.grants.numbers.number import Number
from grantline.grants.text.passages import select_passages
from grantline.grants.text.words import Sentence, words_of
from grantline.training.grants.corpus.documents import Document

# A name from one article only would be known in training and never again, which teaches the models to lean on it.
_MIN_ARTICLES_FOR_A_BARE_NAME = 3
_MIN_NUMBERS_FOR_A_PREFIX = 5
_SMOOTHING = 2.0


def fit_directory(documents: Iterable[Document], registry: Directory) -> Directory:
    """The funders that the documents name or tag, with their namesakes and the bodies that they are part of."""
    met = [registry.get(known.fundref) for known in FORMATS]
    met += [registry.get(institute.fundref) for institute in INSTITUTES.values()]
    bare_names: Counter[str] = Counter()
    for document in documents:
        met += [registry.get(fundref_id(award.funder_id)) for award in document.article.awards]
        labelled = [label.funder for label in document.truth.grants if label.funder] + list(document.funders or ())
        for name in labelled + [award.funder_name for award in document.article.awards if award.funder_name]:
            met += registry.find(name_hash(words_of(name))) or ()
        bare_names.update({name_key(name) for name in labelled})
        for passage in select_passages(document.article.blocks):
            if passage.may_credit:
                for span in find_spans(Sentence(passage.text, passage.zone), registry):
                    met += span.entries
    chosen = {id(entry): entry for entry in met if entry}
    for entry in list(chosen.values()):
        chosen.update((id(parent), parent) for parent in map(registry.get, registry.lineage(entry.parent)) if parent)
    entries = [_with_safe_names(entry, registry, chosen) for entry in registry.entries if id(entry) in chosen]
    registered = {key for entry in entries for key in entry.keys}
    frequent = {key for key, count in bare_names.items() if count >= _MIN_ARTICLES_FOR_A_BARE_NAME}
    return Directory(entries, sorted((frequent | set(registry.bare_names)) - registered))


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


def _with_safe_names(entry: Entry, registry: Directory, chosen: dict[int, Entry]) -> Entry:
    """Drops a name that a funder left out has as good a claim to: it would look unambiguous, and is not."""

    def is_safe(key: str) -> bool:
        left_out = sum(other.weight for other in registry.named(key) if id(other) not in chosen)
        return left_out <= 0.1 * entry.weight

    return entry._replace(keys=[key for key in entry.keys if is_safe(key)])
