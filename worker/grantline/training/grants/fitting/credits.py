"""Fits the ranker of funders that are credited without a number, and their confidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from sklearn.linear_model import LogisticRegression

from grantline.article import Article
from grantline.evaluation.labels import FunderLabel, Truth
from grantline.grants.awards.confidence import Calibration
from grantline.grants.credits.confidence import credit_features
from grantline.grants.credits.finding import credit_contests
from grantline.grants.credits.gathering import CreditedFunder
from grantline.grants.finder import Finder, Linked
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.text.words import stems_of, words_of
from grantline.training.grants.corpus.documents import Document, lot
from grantline.training.grants.fitting.examples import FOLDS, Example
from grantline.training.grants.judging import id_is_right, name_is_right

ACCEPTED_PRECISION = 0.95  # what the accepted credits must reach on the held-out documents
_FEWEST_EACH_WAY = 20
_NEVER = 1.01
# Shares of the words in either name.
_SAME_NAME = 0.5
_RELATED_NAME = 0.7


def credit_examples(read: Sequence[tuple[Document, Linked]]) -> Iterator[Example]:
    """From what the earlier stages find, errors and all, since that is what this one will be given."""
    count = 0
    for document, linked in read:
        truth, fold = document.truth, int(lot(document, "fold") * FOLDS)
        credited = truth.funders if document.funders is None else [FunderLabel(name) for name in document.funders]
        if credited is None:
            continue
        optional = [FunderLabel(name) for name in _optional_names(truth)]
        for options, choices in credit_contests(linked.crediting, linked.mentions, linked.links, count):
            count += len(options)
            verdicts = _verdicts(options, credited, optional)
            yield from (Example(*pair, fold) for pair in zip(choices, verdicts, strict=True))


def _verdicts(
    options: list[Mention], credited: Sequence[FunderLabel], optional: list[FunderLabel]
) -> list[bool | None]:
    """The mention most like a label is right, and wrong if it holds two funders.

    One that counts neither way is unjudged, and so is any that comes near a label which none matches well.
    """
    verdicts: dict[Mention, bool | None] = dict.fromkeys(options, False)
    stems = {mention: stems_of(mention.words) for mention in options}
    for label, is_credited in [*((each, False) for each in optional), *((each, True) for each in credited)]:
        forms = _forms(label)
        likeness = {mention: _likeness(mention, label, stems[mention], forms) for mention in options}
        best = max(likeness.values())
        for mention in options:
            comes_near = any(form <= stems[mention] or stems[mention] <= form for form in forms)
            if likeness[mention] == best >= _SAME_NAME:
                verdicts[mention] = is_credited or verdicts[mention] or None
            elif best < _RELATED_NAME and comes_near:
                verdicts[mention] = verdicts[mention] or None
    names = [forms[-1] for label in credited if (forms := _forms(label))]
    return [False if _holds_two(stems[mention], names) else verdict for mention, verdict in verdicts.items()]


def _holds_two(stems: set[str], names: list[set[str]]) -> bool:
    held = [name for name in names if name <= stems]
    return len(held) > 1 and stems not in held


def _forms(label: FunderLabel) -> list[set[str]]:
    names = (label.name, label.name.partition("(")[0]) if label.name else ()
    return [stems for name in names if (stems := stems_of(words_of(name)))]


def _likeness(mention: Mention, label: FunderLabel, stems: set[str], forms: list[set[str]]) -> float:
    by_name = max((len(stems & form) / len(stems | form) for form in forms), default=0.0)
    has_its_id = any(
        entry.fundref in (label.fundref, *(label.fundrefs or ())) for entry in mention.entries if entry.fundref
    )
    return max(by_name, _RELATED_NAME if has_its_id else 0.0)


def fit_credit_calibration(documents: Sequence[Document], finder: Finder) -> Calibration:
    """With too few right and wrong credits to learn from, nothing is accepted."""
    judged = [
        (credit, right)
        for document in documents
        for article in _with_and_without_tags(document.article)
        for credit in finder.find(article).credits
        if (right := _is_right(credit, document.truth, finder.knowledge_base)) is not None
    ]
    rows, rights = [credit_features(credit) for credit, _ in judged], [right for _, right in judged]
    if min(rights.count(True), rights.count(False)) < _FEWEST_EACH_WAY:
        return Calibration({"log_odds": 1.0}, 0.0, _NEVER)
    fitted = LogisticRegression(C=3.0, max_iter=2000).fit([list(row.values()) for row in rows], rights)
    weights = dict(zip(rows[0], fitted.coef_[0].round(4).tolist(), strict=True))
    calibration = Calibration(weights, round(float(fitted.intercept_[0]), 4), _NEVER)
    # Tags are nearly always right, and would hide the errors in the text.
    in_text = [(calibration.chance(credit_features(credit)), right) for credit, right in judged if credit.mentions]
    ranked = sorted(in_text, reverse=True)
    right_so_far = accumulate(right for _, right in ranked)
    safe = [index for index, count in enumerate(right_so_far) if count >= ACCEPTED_PRECISION * (index + 1)]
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
            return funder["fundref"] is None or not (label.fundrefs or label.fundref)
    if not credit.mentions:  # The labels come from the text, so they cannot refute a tag.
        return None
    return None if any(name_is_right(name, funder, knowledge_base) for name in _optional_names(truth)) else False


def _optional_names(truth: Truth) -> list[str]:
    return [*truth.maybe, *(label.funder for label in truth.grants if label.funder)]
