"""Turns aligned sentences into what each model learns from, through the feature code that also serves."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from grantline.evaluation.labels import Label
from grantline.grants.bayes import NaiveBayes
from grantline.grants.claims import written_funder
from grantline.grants.funders.directory import Directory, name_key
from grantline.grants.funders.mention_features import credit_features
from grantline.grants.funders.named import Named
from grantline.grants.funders.wording import organization_in
from grantline.grants.number import Number
from grantline.grants.number_features import number_choices
from grantline.grants.passages import select_passages
from grantline.grants.ranker import terms_of
from grantline.grants.reading import Method, Reading, first_stage
from grantline.grants.words import Sentence
from grantline.training.grants.alignment import Aligned, align
from grantline.training.grants.documents import Document, lot
from grantline.training.grants.fit_ranker import FOLDS, Example
from grantline.training.grants.judging import funder_is_right

_AFTER_COSTS = 3  # funders mostly stand before their numbers


class Lesson(NamedTuple):
    document: Document
    sentences: list[Aligned]
    fold: int


def lesson_of(document: Document, directory: Directory) -> Lesson:
    passages = select_passages(document.article.blocks)
    sentences = [align(Reading(passage, directory), document.truth) for passage in passages]
    return Lesson(document, sentences, int(lot(document, "fold") * FOLDS))


def bayes_examples(lessons: Sequence[Lesson]) -> Iterator[tuple[Sentence, bool]]:
    for document, sentences, _ in lessons:
        yield from ((Sentence(*block), False) for block in document.plain)
        yield from ((each.reading.sentence, each.relevant) for each in sentences if each.relevant is not None)


def number_examples(lessons: Sequence[Lesson], bayes: NaiveBayes) -> Iterator[Example]:
    contest = 0
    for _, sentences, fold in lessons:
        for reading, _, right, wrong in sentences:
            for _, score in first_stage([reading], bayes, Method.TREES) if right or wrong else ():
                choices = number_choices(reading.sentence, score, reading.candidates, reading.mentions, contest)
                contest = choices[-1].contest + 1
                for candidate, choice in zip(reading.candidates, choices, strict=True):
                    yield Example(choice, True if candidate in right else False if candidate in wrong else None, fold)


def link_examples(lessons: Sequence[Lesson], directory: Directory) -> Iterator[Example]:
    contests = count()
    for document, sentences, fold in lessons:
        for aligned in sentences:
            labelled = labelled_numbers(aligned)
            aligned.reading.numbers = [number for number, _ in labelled]
            for (number, options, choices), (_, label) in zip(
                aligned.reading.link_contests(contests), labelled, strict=True
            ):
                verdicts = [_link_verdict(label, number, named, directory) for named in options]
                verdicts = _nearest_only(number, options, _best_spelt_only(label, options, verdicts))
                # A tag may name a funder that the text does not, which proves nothing about those it does.
                # Nor does a label that takes the funder from the number itself.
                if any(verdicts) or (document.links_funders and not number.implied):
                    yield from (Example(*pair, fold) for pair in zip(choices, verdicts, strict=True))


def credit_examples(lessons: Sequence[Lesson]) -> Iterator[tuple[list[str], bool]]:
    for document, sentences, _ in lessons:
        if document.funders is not None:
            credited = {name_key(name.partition("(")[0]) for name in document.funders}
            for reading, *_ in sentences:
                verdicts = (name_key(named.text) in credited for named in reading.named)
                terms = (terms_of(credit_features(named)) for named in reading.named)
                yield from zip(terms, verdicts, strict=True)


def number_countries(lessons: Sequence[Lesson], directory: Directory) -> Iterator[tuple[Number, str]]:
    for _, sentences, _ in lessons:
        for aligned in sentences:
            for number, label in labelled_numbers(aligned):
                countries = {entry.country for entry in directory.named(name_key(label.funder or ""))}
                if len(countries) == 1 and (country := countries.pop()):
                    yield number, country


def labelled_numbers(aligned: Aligned) -> list[tuple[Number, Label]]:
    return [(Number(aligned.reading.sentence, span, 0.0), label) for span, label in sorted(aligned.right.items())]


def _link_verdict(label: Label, number: Number, named: Named, directory: Directory) -> bool | None:
    if label.funder is None and label.fundref is None:
        return False if named.sentence is number.sentence else None
    entries = named.entries or organization_in(named).entries
    return any(funder_is_right(label, written_funder(named, entry), directory) for entry in entries or (None,))


def _nearest_only(number: Number, options: Sequence[Named], verdicts: list[bool | None]) -> list[bool | None]:
    """A funder that is named again further off is right by luck, and would teach the model to look too far."""

    def distance(named: Named) -> int:
        if named.sentence is not number.sentence:
            return len(number.sentence.words)
        before = number.first_word - named.mention.stop_word
        return before if before >= 0 else max(0, _AFTER_COSTS * (named.mention.first_word - number.stop_word))

    right = [named for named, verdict in zip(options, verdicts, strict=True) if verdict]
    outside = [named for named in right if not number.first_word <= named.mention.first_word < number.stop_word]
    nearest = min(outside or right, key=distance, default=None)
    return [
        None if verdict and nearest and not named.overlaps(nearest) else verdict
        for named, verdict in zip(options, verdicts, strict=True)
    ]


def _best_spelt_only(label: Label, options: Sequence[Named], verdicts: list[bool | None]) -> list[bool | None]:
    """Where one mention has the label's own words, a longer or shorter one is right but not the one to learn."""
    exact = [named for named in options if name_key(named.text) == name_key(label.funder or "")]
    return [
        None if verdict and named not in exact and any(map(named.overlaps, exact)) else verdict
        for named, verdict in zip(options, verdicts, strict=True)
    ]
