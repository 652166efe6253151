"""Learns the formats of a funder's numbers that the rules would never offer to the ranker."""

from collections import Counter
from collections.abc import Iterator, Sequence

from grantline.grants.funders.registry.entry import name_key
from grantline.grants.numbers.own_formats import OwnFormats, template_of
from grantline.grants.text.passages import select_passages
from grantline.learning.adjustment import WITNESSES
from grantline.learning.verdicts import Verdict
from grantline.training.grants.corpus.alignment import align


def learn_formats(verdicts: Sequence[Verdict], known: OwnFormats) -> OwnFormats:
    articles = Counter(each for verdict in verdicts for each in set(_passed_over(verdict, known)))
    templates = dict(known.templates)
    for (key, template), count in sorted(articles.items()):
        if count >= WITNESSES:
            templates[key] = sorted({*templates.get(key, ()), template})
    return OwnFormats(templates)


def _passed_over(verdict: Verdict, known: OwnFormats) -> Iterator[tuple[str, str]]:
    """The funder's name and the template of each number that is printed and is no candidate."""
    truth = verdict.document.truth
    for passage in select_passages(verdict.document.article.blocks):
        if printed := [label for label in truth.grants if label.number in passage.text]:
            offered = align(passage, truth, known).right.values()
            for label in printed:
                if label not in offered and (key := name_key(label.funder or "")):
                    yield key, template_of(label.number)
