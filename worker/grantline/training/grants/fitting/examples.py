"""Turns aligned sentences into what each model learns from, through the feature code that also serves."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grantline.evaluation.labels import Label
from grantline.grants.awards.attributions import written_funder
from grantline.grants.funders.mentions import Mention, MentionIndex
from grantline.grants.funders.registry.entry import name_key
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.wording import organization_in
from grantline.grants.links.linking import link_contests
from grantline.grants.numbers.bayes import NaiveBayes
from grantline.grants.numbers.features import number_choices
from grantline.grants.numbers.finding import Method, relevant_passages
from grantline.grants.numbers.number import Number
from grantline.grants.numbers.own_formats import NO_FORMATS, OwnFormats
from grantline.grants.scoring.ranker import Choice
from grantline.grants.text.passages import select_passages
from grantline.grants.text.words import Sentence
from grantline.training.grants.corpus.alignment import Aligned, align
from grantline.training.grants.corpus.documents import Document, lot_of
from grantline.training.grants.judging import id_is_right, labelled_ids, name_is_right

FOLDS = 4
_AFTER_COSTS = 3  # funders mostly stand before their numbers


class Example(NamedTuple):
    """An example is a choice with its answer."""

    choice: Choice
    right: bool | None  # None for a rival that teaches nothing itself
    fold: int


class Lesson(NamedTuple):
    """A lesson is a document made ready for every stage to learn from."""

    document: Document
    sentences: list[Aligned]
    mentions: MentionIndex
    fold: int


def fold_of(article_id: str) -> int:
    return int(lot_of(article_id, "fold") * FOLDS)


def lesson_of(document: Document, knowledge_base: KnowledgeBase, formats: OwnFormats = NO_FORMATS) -> Lesson:
    passages = select_passages(document.article.blocks)
    sentences = [align(passage, document.truth, formats) for passage in passages]
    return Lesson(document, sentences, MentionIndex(knowledge_base), fold_of(document.article_id))


def bayes_examples(lessons: Iterable[Lesson]) -> Iterator[tuple[Sentence, bool]]:
    for document, sentences, _, _ in lessons:
        yield from ((Sentence(*block), False) for block in document.plain)
        yield from ((each.passage.sentence, each.relevant) for each in sentences if each.relevant is not None)


def number_examples(
    lessons: Iterable[Lesson], bayes: NaiveBayes, formats: OwnFormats = NO_FORMATS
) -> Iterator[Example]:
    contest = 0
    for _, sentences, mentions, fold in lessons:
        for passage, _, right, wrong in sentences:
            for _, candidates, score in relevant_passages(
                [passage] if right or wrong else [], bayes, Method.TREES, formats
            ):
                choices = number_choices(passage.sentence, score, candidates, mentions.known_names(passage), contest)
                contest = choices[-1].contest + 1
                for candidate, choice in zip(candidates, choices, strict=True):
                    yield Example(choice, True if candidate in right else False if candidate in wrong else None, fold)


def link_examples(lessons: Iterable[Lesson], knowledge_base: KnowledgeBase) -> Iterator[Example]:
    contests = 0
    for document, sentences, mentions, fold in lessons:
        for aligned in sentences:
            labelled = labelled_numbers(aligned)
            numbers = {aligned.passage: [number for number, _ in labelled]} if labelled else {}
            first, contests = contests, contests + len(labelled)
            for (number, options, choices, _), (_, label) in zip(
                link_contests(numbers, mentions, first), labelled, strict=True
            ):
                verdicts = _link_verdicts(label, number, options, knowledge_base)
                verdicts = _nearest_only(number, options, _best_spelt_only(label, options, verdicts))
                # A tag may name a funder that the text does not, which proves nothing about those it does.
                # Nor does a label that takes the funder from the number itself.
                if any(verdicts) or (document.links_funders and not number.implied):
                    yield from (Example(*pair, fold) for pair in zip(choices, verdicts, strict=True))


def labelled_numbers(aligned: Aligned) -> list[tuple[Number, Label]]:
    return [(Number(aligned.passage.sentence, span, 0.0), label) for span, label in sorted(aligned.right.items())]


def _link_verdicts(
    label: Label, number: Number, options: Sequence[Mention], knowledge_base: KnowledgeBase
) -> list[bool | None]:
    """Where the label's name is among them, another name with a right id is right but not the one to learn."""
    if label.funder is None and not labelled_ids(label):
        return [False if mention.sentence is number.sentence else None for mention in options]
    by_name, by_id = [], []
    for mention in options:
        entries = mention.entries or organization_in(mention).entries
        funders = [written_funder(mention, entry, knowledge_base) for entry in entries or (None,)]
        by_name.append(any(label.funder and name_is_right(label.funder, each, knowledge_base) for each in funders))
        by_id.append(any(id_is_right(labelled_ids(label), each, knowledge_base) for each in funders))
    if not any(by_name):
        return [*by_id]
    return [named or (None if has_id else False) for named, has_id in zip(by_name, by_id, strict=True)]


def _nearest_only(number: Number, options: Sequence[Mention], verdicts: list[bool | None]) -> list[bool | None]:
    """A funder that is named again further off is right by luck, and would teach the model to look too far."""

    def distance(mention: Mention) -> int:
        if mention.sentence is not number.sentence:
            return len(number.sentence.words)
        before = number.first_word - mention.span.stop_word
        return before if before >= 0 else max(0, _AFTER_COSTS * (mention.span.first_word - number.stop_word))

    right = [mention for mention, verdict in zip(options, verdicts, strict=True) if verdict]
    outside = [mention for mention in right if not number.first_word <= mention.span.first_word < number.stop_word]
    nearest = min(outside or right, key=distance, default=None)
    return [
        None if verdict and nearest and not mention.overlaps(nearest) else verdict
        for mention, verdict in zip(options, verdicts, strict=True)
    ]


def _best_spelt_only(label: Label, options: Sequence[Mention], verdicts: list[bool | None]) -> list[bool | None]:
    """Where one mention has the label's own words, a longer or shorter one is right but not the one to learn."""
    exact = [mention for mention in options if name_key(mention.text) == name_key(label.funder or "")]
    return [
        None if verdict and mention not in exact and any(map(mention.overlaps, exact)) else verdict
        for mention, verdict in zip(options, verdicts, strict=True)
    ]
