"""Fits the tagger and the ranker of funders that are credited without a number, and their confidence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, count
from typing import NamedTuple

from sklearn.linear_model import LogisticRegression

from grantline.article import Article
from grantline.evaluation.labels import Truth
from grantline.grants.awards.confidence import Calibration
from grantline.grants.credits.confidence import credit_features
from grantline.grants.credits.context import CreditContext
from grantline.grants.credits.features import credit_choices
from grantline.grants.credits.finding import CreditModel, credit_contexts, tagged_names
from grantline.grants.credits.gathering import CreditedFunder
from grantline.grants.credits.tagging.lattice import lattices
from grantline.grants.finder import Finder, Linked
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.text.words import Span
from grantline.training.grants.corpus.documents import Document, lot
from grantline.training.grants.corpus.names import AlignedNames, align_names
from grantline.training.grants.fitting.examples import FOLDS, Example
from grantline.training.grants.fitting.ranker import fit_ranker
from grantline.training.grants.fitting.tagger import Field, LabelledLattices, as_tagger, fit_weights
from grantline.training.grants.judging import id_is_right, name_is_right

ACCEPTED_PRECISION = 0.95  # what the accepted credits must reach on the held-out documents
_FEWEST_IN_EACH_FOLD = 125
_FEWEST_EACH_WAY = 20
_NEVER = 1.01
_LISTS_ALL = Calibration({}, 10.0, _NEVER)


class _Lesson(NamedTuple):
    """A lesson is the sentences of one document that could credit a funder, with what its labels say of each."""

    sentences: dict[CreditContext, AlignedNames]
    fold: int


def fit_credits(read: Sequence[tuple[Document, Linked]], known: KnowledgeBase) -> CreditModel | None:
    """From what the earlier stages find, errors and all, since that is what these will be given.

    For the same reason, the ranker judges names that were tagged without their fold. None if the labels are too few.
    """
    lessons = [
        _Lesson(
            align_names(document, credit_contexts(linked.crediting, linked.mentions, linked.links)),
            int(lot(document, "fold") * FOLDS),
        )
        for document, linked in read
        if document.truth.funders is not None or document.funders is not None
    ]
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    folds = [LabelledLattices(columns) for _ in range(FOLDS)]
    for sentences, fold in lessons:
        for context, names in sentences.items():
            for lattice in lattices(context, known):
                folds[fold].add(lattice, context, names)
    if min(fold.credits for fold in folds) < _FEWEST_IN_EACH_FOLD:
        return None
    fields = [Field(fold) for fold in folds]
    tagged: defaultdict[CreditContext, dict[Span, float]] = defaultdict(dict)
    for field in fields:
        for context, span, chance in field.tagged(fit_weights([other for other in fields if other is not field])):
            tagged[context][span] = chance
    examples = list(_examples(lessons, tagged, known))
    if len({example.fold for example in examples if example.right is False}) < FOLDS:
        return None  # The statements are too much alike to leave the ranker any mistakes to learn from.
    ranker = fit_ranker(examples, "funders without a number", exclusive=False)
    return CreditModel(as_tagger(fit_weights(fields), columns), ranker)


def _examples(
    lessons: Sequence[_Lesson], tagged: Mapping[CreditContext, dict[Span, float]], known: KnowledgeBase
) -> Iterator[Example]:
    contests = 0
    for sentences, fold in lessons:
        names = [name for context in sentences for name in tagged_names(tagged[context], context, known)]
        verdicts = [each for context in sentences for each in sentences[context].verdicts(list(tagged[context]))]
        choices = credit_choices(names, list(sentences), contests)
        contests += len(names)
        yield from (Example(*pair, fold) for pair in zip(choices, verdicts, strict=True))


def fit_credit_calibration(documents: Sequence[Document], finder: Finder) -> Calibration:
    """With too few right and wrong credits to learn from, nothing is accepted."""
    stages = finder.stages._replace(statement=finder.stages.statement._replace(credit_calibration=_LISTS_ALL))
    finder = Finder(stages, finder.knowledge_base, finder.method)
    judged = [
        (credit, right)
        for document in documents
        for article in _with_and_without_tags(document.article)
        for credit in finder.find(article).credits
        if (right := _is_right(credit, document.truth, finder.knowledge_base)) is not None
    ]
    rows, verdicts = [credit_features(credit) for credit, _ in judged], [right for _, right in judged]
    if min(verdicts.count(True), verdicts.count(False)) < _FEWEST_EACH_WAY:
        return Calibration({"log_odds": 1.0}, 0.0, _NEVER)
    fitted = LogisticRegression(C=3.0, max_iter=2000).fit([list(row.values()) for row in rows], verdicts)
    weights = dict(zip(rows[0], fitted.coef_[0].round(4).tolist(), strict=True))
    calibration = Calibration(weights, round(float(fitted.intercept_[0]), 4), _NEVER)
    # Tags are nearly always right, and would hide the errors in the text.
    in_text = [(calibration.chance(credit_features(credit)), right) for credit, right in judged if credit.mentions]
    ranked = sorted(in_text, reverse=True)
    right_so_far = accumulate(right for _, right in ranked)
    safe = [index for index, rights in enumerate(right_so_far) if rights >= ACCEPTED_PRECISION * (index + 1)]
    return calibration._replace(threshold=ranked[safe[-1]][0]) if len(safe) >= _FEWEST_EACH_WAY else calibration


def _with_and_without_tags(article: Article) -> list[Article]:
    """Tags are rare enough that each tagged article should show how they fare alone, too."""
    return [article, replace(article, blocks=[])] if article.awards else [article]


def _is_right(credit: CreditedFunder, truth: Truth, knowledge_base: KnowledgeBase) -> bool | None:
    """None for a funder that counts neither way. One with an id is right only if the label allows that id."""
    funder = credit.funder
    for label in truth.funders or ():
        ids = [*(label.fundrefs or ()), *filter(None, [label.fundref])]
        if id_is_right(ids, funder, knowledge_base):
            return True
    for label in truth.funders or ():
        if label.name and name_is_right(label.name, funder, knowledge_base):
            return funder["fundref"] is None or (label.fundrefs is None and label.fundref is None)
    if not credit.mentions:  # The labels come from the text, so they cannot refute a tag.
        return None
    return None if any(name_is_right(name, funder, knowledge_base) for name in _optional_names(truth)) else False


def _optional_names(truth: Truth) -> list[str]:
    return [*truth.maybe, *(label.funder for label in truth.grants if label.funder)]
