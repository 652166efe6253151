"""Fits the stages that read the rest of a funding statement: credits, their confidence, and recipients."""

from collections.abc import Sequence

from grantline.grants.finder import Finder
from grantline.grants.model import StatementStages
from grantline.training.grants.corpus.documents import Document, varied
from grantline.training.grants.fitting.credits import fit_credit_calibration, fit_credits
from grantline.training.grants.fitting.ranker import fit_ranker
from grantline.training.grants.fitting.recipients import recipient_examples

_FEWEST_RECIPIENTS = 500


def fit_statement(documents: Sequence[Document], held_out: Sequence[Document], finder: Finder) -> StatementStages:
    """A stage with too few labels to learn from stays as the finder has it."""
    stages = finder.stages.statement
    read = [(document, finder.link(document.article)) for document in map(varied, documents) if _has_labels(document)]
    if credits := fit_credits(read, finder.knowledge_base):
        stages = stages._replace(credits=credits)
        finder = Finder(finder.stages._replace(statement=stages), finder.knowledge_base, finder.method)
        judged = [varied(document) for document in held_out if document.truth.funders is not None]
        stages = stages._replace(credit_calibration=fit_credit_calibration(judged, finder))
    examples = list(recipient_examples(read, stages.credits))
    if sum(example.right is True for example in examples) >= _FEWEST_RECIPIENTS:
        stages = stages._replace(recipients=fit_ranker(examples, "recipients", exclusive=True))
    return stages


def _has_labels(document: Document) -> bool:
    truth = document.truth
    has_recipients = any(label.recipients is not None for label in truth.grants)
    return has_recipients or truth.funders is not None or document.funders is not None
