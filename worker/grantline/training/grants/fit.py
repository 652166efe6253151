"""Documents → a model file."""

from collections.abc import Sequence

from grantline.evaluation.matching import match_grants
from grantline.grants.awards.confidence import UNCALIBRATED, Calibration
from grantline.grants.awards.gathering import Award
from grantline.grants.awards.record import grant_of
from grantline.grants.finder import Finder
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.model import FEATURE_VERSION, KIND, Stages, model_parts
from grantline.grants.numbers.finding import Method
from grantline.model.file import pack
from grantline.training.grants.corpus.documents import Document, lot, varied
from grantline.training.grants.course import Progress, prepare_course
from grantline.training.grants.fitting.calibration import fit_calibration, read_text_alone
from grantline.training.grants.fitting.ranker import fit_ranker
from grantline.training.grants.fitting.statement import fit_statement
from grantline.training.grants.report.figures import figures_of
from grantline.version import __version__

HELD_OUT_SHARE = 0.2
_ENOUGH_FOR_THE_BASELINE = 600  # documents


def train_model(
    documents: Sequence[Document], registry: KnowledgeBase, t: float, sources: Sequence[str], progress: Progress
) -> bytes:
    held_out = [document for document in documents if is_held_out(document)]
    fitted_to = [document for document in documents if not is_held_out(document)]
    stages = fit_stages(fitted_to, registry, t, progress)
    statement = fit_statement(fitted_to, held_out, Finder(stages, stages.knowledge_base, Method.TREES))
    stages = stages._replace(statement=statement)
    finder, baseline = (Finder(stages, stages.knowledge_base, method) for method in (Method.TREES, Method.BAYES))
    read = read_text_alone(progress([*map(varied, held_out)], "Calibrating"), finder)
    calibrations = {
        Method.TREES: fit_calibration(read, finder),
        Method.BAYES: fit_calibration(read_text_alone(held_out[:_ENOUGH_FOR_THE_BASELINE], baseline), baseline),
    }
    training = {
        "grantline": __version__,
        "sources": list(sources),
        "documents": len(documents),
        "weakly_labelled": sum(document.truth.partial for document in documents),
        "held_out": len(held_out),
        "t": t,
        "bayes_features": len(stages.bayes.features),
        "funders": len(stages.knowledge_base.registry) + len(stages.knowledge_base.own_entries),
        "calibrated": calibrations[Method.TREES] != UNCALIBRATED,
        "accept_threshold": calibrations[Method.TREES].threshold,
    }
    scores = {"held_out": _held_out_figures(read, finder, calibrations[Method.TREES])}
    return pack(KIND, FEATURE_VERSION, model_parts(stages, calibrations), training, scores)


def is_held_out(document: Document) -> bool:
    """Only labels that are complete, and that link numbers to funders, can say how often an answer is right."""
    complete = not document.truth.partial and document.funders is None
    return complete and lot(document, "held out") < HELD_OUT_SHARE


def fit_stages(documents: Sequence[Document], registry: KnowledgeBase, t: float, progress: Progress) -> Stages:
    course = prepare_course(documents, registry, t, progress)
    numbers = fit_ranker(course.number_examples(), "grant numbers", exclusive=False)
    links = fit_ranker(course.link_examples(), "funders of numbers", exclusive=True)
    return course.stages(numbers, links)


def _held_out_figures(
    read: Sequence[tuple[Document, list[Award]]], finder: Finder, calibration: Calibration
) -> dict[str, float]:
    matchings = []
    for document, awards in read:
        grants = [grant_of(award, calibration, calibration.threshold) for award in awards]
        matchings.append(match_grants(grants, document.truth))
    return figures_of(matchings, finder.knowledge_base)
