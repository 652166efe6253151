"""Learns wordings, number formats and what is not a grant, by moving the rankers' weights. Their trees stay."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from grantline.grants.finder import Finder
from grantline.grants.model import Stages
from grantline.grants.scoring.ranker import HOPELESS, Linear, Ranker, terms_of
from grantline.learning.adjustment import Option, Prior, Question, adjustments
from grantline.learning.formats import learn_formats
from grantline.learning.funders import learn_funders
from grantline.learning.verdicts import Verdict
from grantline.training.grants.fitting.examples import Example, lesson_of, link_examples, number_examples

# A weight that no example stands behind has this variance, and each example adds this much to its precision.
_VARIANCE = 1.0
_PRECISION_OF_AN_EXAMPLE = 0.05
_UNRECORDED_COUNT = 200  # the first release's files do not say how many examples stand behind a weight


def learn_stages(verdicts: Sequence[Verdict], finder: Finder) -> Stages:
    """Funders and formats come first, so that the rankers learn from the text as it will then be seen."""
    stages = finder.stages
    knowledge_base, usage = learn_funders(verdicts, finder)
    formats = learn_formats(verdicts, stages.formats)
    numbers, links = [], []
    for verdict in verdicts:
        lesson = [lesson_of(verdict.document, knowledge_base, formats)]
        candidates = _options(number_examples(lesson, stages.bayes, formats), stages.numbers)
        numbers.append([[candidate] for candidate in candidates])
        contests = groupby(link_examples(lesson, knowledge_base), lambda example: example.choice.contest)
        questions = [_options(examples, stages.links) for _, examples in contests]
        # A funder that the text does not name proves nothing about those that it does.
        links.append([question for question in questions if any(option.right for option in question)])
    return stages._replace(
        numbers=_moved(stages.numbers, numbers),
        links=_moved(stages.links, links),
        knowledge_base=knowledge_base,
        usage=usage,
        formats=formats,
    )


def _options(examples: Iterable[Example], ranker: Ranker) -> list[Option]:
    """Less the wrong ones that are hopeless already, which are most and teach nothing."""
    scored = [(choice.parts, ranker.linear.score(choice.parts), right) for choice, right, _ in examples]
    return [
        Option(Counter(terms_of(parts)), score, right)
        for parts, score, right in scored
        if right is not None and (right or score > HOPELESS)
    ]


def _moved(ranker: Ranker, articles: Sequence[Sequence[Question]]) -> Ranker:
    weights = dict(ranker.linear.weights)
    counts = Counter(dict(zip(weights, ranker.linear.counts or [_UNRECORDED_COUNT] * len(weights), strict=True)))

    def prior(term: str) -> Prior:
        variance = 1 / (1 / _VARIANCE + _PRECISION_OF_AN_EXAMPLE * counts[term])
        return Prior(variance, variance)

    for term, move in adjustments(articles, prior).items():
        weights[term] = round(weights.get(term, 0.0) + move, 3)
    options = (option for questions in articles for question in questions for option in question)
    counts.update(term for option in options for term in option.features)
    return Ranker(Linear(weights, ranker.linear.bias, [counts[term] for term in weights]), ranker.trees)
