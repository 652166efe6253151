"""Fits the stages that read the rest of a funding statement: credits, their confidence, and recipients."""

from collections.abc import Iterable, Sequence

from grantline.grants.finder import Finder
from grantline.grants.model import StatementStages
from grantline.grants.scoring.ranker import Ranker
from grantline.training.grants.corpus.documents import Document, lot, varied
from grantline.training.grants.fitting.credits import credit_examples, fit_credit_calibration
from grantline.training.grants.fitting.examples import Example
from grantline.training.grants.fitting.ranker import fit_ranker
from grantline.training.grants.fitting.recipients import recipient_examples

# Of the documents. Few have these labels, so these stages also learn from most of those held out from the others.
CALIBRATION_SHARE = 0.05
_FEWEST_RIGHT_EXAMPLES = 500


def fit_statement(documents: Sequence[Document], finder: Finder) -> StatementStages:
    """A stage with too few labels to learn from stays as the finder has it."""
    stages = finder.stages.statement
    labelled = [varied(document) for document in documents if _has_labels(document)]
    held_out = [document for document in labelled if _calibrates(document)]
    read = [(document, finder.link(document.article)) for document in labelled if not _calibrates(document)]
    if credits := _fit(credit_examples(read), "funders without a number", exclusive=False):
        stages = stages._replace(credits=credits)
    if recipients := _fit(recipient_examples(read, stages.credits), "recipients", exclusive=True):
        stages = stages._replace(recipients=recipients)
    if credits:
        finder = Finder(finder.stages._replace(statement=stages), finder.knowledge_base, finder.method)
        stages = stages._replace(credit_calibration=fit_credit_calibration(held_out, finder))
    return stages


def _has_labels(document: Document) -> bool:
    truth = document.truth
    has_recipients = any(label.recipients is not None for label in truth.grants)
    return has_recipients or truth.funders is not None or document.funders is not None


def _calibrates(document: Document) -> bool:
    return document.truth.funders is not None and lot(document, "held out") < CALIBRATION_SHARE


def _fit(examples: Iterable[Example], subject: str, *, exclusive: bool) -> Ranker | None:
    listed = list(examples)
    enough = sum(example.right is True for example in listed) >= _FEWEST_RIGHT_EXAMPLES
    return fit_ranker(listed, subject, exclusive=exclusive) if enough else None
