"""Runs a pipeline on a labelled article, and judges its grants and each of its sentences."""

from typing import NamedTuple

from grantline.article import Article, Zone
from grantline.errors import Refusal
from grantline.evaluation.labelled_set import LabelledArticle
from grantline.evaluation.labels import Truth
from grantline.evaluation.matching import Matching, match_grants
from grantline.events import Event
from grantline.grants.funders.mentions import MentionIndex
from grantline.grants.numbers.bayes import Variant
from grantline.grants.numbers.finding import find_numbers
from grantline.grants.text.passages import select_passages
from grantline.grants.text.sentences import split_sentences
from grantline.grants.text.words import Sentence
from grantline.pipeline import Pipeline
from grantline.readers import read_article
from grantline.training.grants.corpus.alignment import occurrences


class JudgedSentence(NamedTuple):
    """A judged sentence knows whether it holds a number, and which classifiers thought so."""

    text: str
    zone: Zone
    relevant: bool
    selected: tuple[bool, ...]  # by each Naive Bayes variant, and last by all stages together


class Result(NamedTuple):
    """A result is what a model made of one labelled article."""

    event: Event
    matching: Matching
    sentences: list[JudgedSentence]
    refusal: Refusal | None


def evaluate_article(pipeline: Pipeline, labelled: LabelledArticle) -> Result:
    """The grants of a refused article are missed."""
    event, truth = labelled
    try:
        record = pipeline.process(event).require_record()
        article = read_article(event.content or "", event.format)
    except Refusal as refusal:
        return Result(event, match_grants([], truth), [], refusal)
    return Result(event, match_grants(record["grants"], truth), _judge_sentences(pipeline, article, truth), None)


def _judge_sentences(pipeline: Pipeline, article: Article, truth: Truth) -> list[JudgedSentence]:
    """Every sentence outside the reference list, with none skipped, as the paper's classifier would see them."""
    blocks = [block for block in dict.fromkeys(article.blocks) if block.zone is not Zone.REFERENCES]
    sentences = [Sentence(text, block.zone) for block in blocks for text in split_sentences(block.text)]
    stages, mentions = pipeline.model.stages, MentionIndex(pipeline.finder.knowledge_base)
    found = find_numbers(
        select_passages(blocks),
        mentions.known_names,
        stages.bayes,
        stages.numbers,
        pipeline.finder.method,
        stages.formats,
    )
    with_numbers = {passage.text for passage in found}
    numbers = tuple(number for label in truth.grants for number in (label.number, *label.also))
    judged = []
    for sentence in sentences:
        relevant = any(occurrences(numbers, sentence.text))
        if relevant or not (truth.partial or any(occurrences(truth.ignore, sentence.text))):
            selected = (
                *(stages.bayes.score(sentence, variant) > 0 for variant in Variant),
                sentence.text in with_numbers,
            )
            judged.append(JudgedSentence(sentence.text, sentence.zone, relevant, selected))
    return judged
