"""Fits the ranker that says which people hold which award."""

from collections.abc import Iterator, Sequence

from grantline.article import ListedByline
from grantline.evaluation.labels import Label, Truth
from grantline.grants.credits.finding import CreditModel, find_credits
from grantline.grants.finder import Linked
from grantline.grants.numbers.number import Number, same_number
from grantline.grants.people.authors import name_parts
from grantline.grants.people.recipients import Pair, recipient_pairs
from grantline.training.grants.corpus.documents import Document, lot
from grantline.training.grants.fitting.examples import FOLDS, Example

# Few labelled recipients are no authors. So this share of articles is also read without its byline, as plain text is.
_AUTHORLESS_SHARE = 0.3


def recipient_examples(read: Sequence[tuple[Document, Linked]], credits: CreditModel) -> Iterator[Example]:
    """Labels give recipients for numbers alone. A credited funder is sketched as if it had one, and so learns too."""
    count = 0
    for document, linked in read:
        if any(label.recipients is not None for label in document.truth.grants):
            fold = int(lot(document, "fold") * FOLDS)
            credited = [each.mention for each in find_credits(linked.crediting, linked.mentions, linked.links, credits)]
            pairs = recipient_pairs(linked.links, credited, document.article.byline, count)
            count += len(pairs) + len(linked.links) + len(credited)
            if lot(document, "authorless") < _AUTHORLESS_SHARE:
                authorless = recipient_pairs(linked.links, credited, ListedByline(), count)
                count += len(authorless) + len(linked.links) + len(credited)
                pairs += [pair for pair in authorless if all(person.author for person in pair.party.people)]
            yield from (Example(pair.choice, _verdict(pair, document.truth), fold) for pair in pairs)


def _verdict(pair: Pair, truth: Truth) -> bool | None:
    label = _label_of(pair.holding.text, truth) if isinstance(pair.holding, Number) else None
    if label is None or label.recipients is None:
        return None
    surnames = (each if isinstance(each, str) else each.surname or "" for each in label.recipients)
    wanted = {part for surname in surnames for part in name_parts(surname)[-1:]}
    authors = [person.author for person in pair.party.people if person.author]
    if not authors:
        return None if wanted else False
    right = [not wanted.isdisjoint(name_parts(author.surname)) for author in authors]
    return all(right) if len(set(right)) == 1 else None


def _label_of(number: str, truth: Truth) -> Label | None:
    return next((label for label in truth.grants if same_number(number, label.number)), None)
