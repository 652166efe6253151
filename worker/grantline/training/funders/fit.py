"""Documents and names → the linker's file, which also holds the arbiter."""

from collections.abc import Sequence

from grantline.grants.funders.ids.linker import FEATURE_VERSION, KIND, Linker
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.model.file import pack
from grantline.training.funders.arbiter import fit_arbiter
from grantline.training.funders.examples import NameExample, examples_in
from grantline.training.funders.linker import fit_linker, linker_figures
from grantline.training.grants.corpus.documents import Document
from grantline.training.grants.course import Progress, prepare_course
from grantline.training.grants.fit import is_held_out
from grantline.training.grants.fitting.bayes import DEFAULT_T
from grantline.version import __version__


def train_linker(
    documents: Sequence[Document], names: Sequence[NameExample], sources: list[str], progress: Progress
) -> bytes:
    """It leaves out the articles that grant models are calibrated on, so that their confidence is not flattered."""
    known = default_knowledge_base()
    fitted_to = [document for document in documents if not is_held_out(document)]
    examples = [*names, *(each for document in fitted_to for each in examples_in(document, known, varied=True))]
    learned, without = fit_linker(examples, known)
    arbiter = fit_arbiter(prepare_course(fitted_to, known, DEFAULT_T, progress), without)

    held_out = [
        each for document in filter(is_held_out, documents) for each in examples_in(document, known, varied=False)
    ]
    figures = linker_figures([each for each in held_out if not each.weak], Linker(known, None, learned))
    training = {"grantline": __version__, "sources": sources, "examples": len(examples)}
    return pack(KIND, FEATURE_VERSION, learned.parts() | arbiter.parts("arbiter"), training, figures)
