"""Runs a pipeline on a labelled article, and judges its grants and each of its sentences."""

from typing import NamedTuple

from grantline.article import Article, Zone
from grantline.errors import Refusal
from grantline.evaluation.labelled_set import LabelledArticle
from grantline.evaluation.labels import Truth
from grantline.evaluation.matching import Matching, match_grants
from grantline.events import Event
from grantline.grants.bayes import Variant
from grantline.grants.passages import select_passages, sentences_of
from grantline.grants.reading import Reading
from grantline.grants.words import Sentence
from grantline.pipeline import Pipeline
from grantline.readers import read_article
from grantline.training.grants.alignment import occurrences


class JudgedSentence(NamedTuple):
    text: str
    zone: Zone
    relevant: bool
    selected: tuple[bool, ...]  # by each Naive Bayes variant, and last by all stages together


class Result(NamedTuple):
    event: Event
    matching: Matching
    sentences: list[JudgedSentence]
    refusal: Refusal | None


def evaluate_article(pipeline: Pipeline, labelled: LabelledArticle) -> Result:
    """The grants of a refused article are missed."""
    event, truth = labelled
    try:
        article = read_article(event.content or "", event.format)
        record = pipeline.analyze_article(event, article).record
    except Refusal as refusal:
        return Result(event, match_grants([], truth), [], refusal)
    return Result(event, match_grants(record["grants"], truth), _judge_sentences(pipeline, article, truth), None)


def _judge_sentences(pipeline: Pipeline, article: Article, truth: Truth) -> list[JudgedSentence]:
    """Every sentence outside the reference list, with none skipped, as the paper's classifier would see them."""
    blocks = [block for block in dict.fromkeys(article.blocks) if block.zone is not Zone.REFERENCES]
    sentences = [Sentence(text, block.zone) for block in blocks for text in sentences_of(block)]
    scores = zip(*(pipeline.model.stages.bayes.scores(sentences, variant) for variant in Variant), strict=True)
    readings = [Reading(passage, pipeline.finder.directory) for passage in select_passages(blocks)]
    with_numbers = {reading.passage.text for reading in pipeline.finder.find_numbers(readings) if reading.numbers}
    numbers = tuple(number for label in truth.grants for number in (label.number, *label.also))
    judged = []
    for sentence, by_variant in zip(sentences, scores, strict=True):
        relevant = any(occurrences(numbers, sentence.text))
        if relevant or not (truth.partial or any(occurrences(truth.ignore, sentence.text))):
            selected = (*(score > 0 for score in by_variant), sentence.text in with_numbers)
            judged.append(JudgedSentence(sentence.text, sentence.zone, relevant, selected))
    return judged
