"""A model file and feedback → a model file.

The verdicts are dealt into folds, and each is answered by a model that has learned from the other folds. Those answers
judge the learning and teach confidence. The model that is written then learns from all verdicts.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grantline.errors import UsageError
from grantline.feedback.message import Feedback
from grantline.grants.awards.confidence import Calibration
from grantline.grants.finder import Finder
from grantline.grants.model import FEATURE_VERSION, KIND, GrantModel, Stages, model_parts
from grantline.grants.numbers.finding import Method
from grantline.learning.comparison import Attempt, Comparison, Marks, attempt, shares_of
from grantline.learning.confidence import learn_confidence, safe_threshold
from grantline.learning.rankers import learn_stages
from grantline.learning.verdicts import Verdict, fingerprint, learnable, verdict_of
from grantline.model.file import ModelFile, pack
from grantline.training.grants.corpus.documents import lot
from grantline.version import __version__

_FOLDS = 3
_LEARNED = "learned"  # the member with the fingerprint of each verdict that the model or an ancestor has learned


class Learned(NamedTuple):
    """A learned model is packed whatever the comparison says. Its caller decides whether to keep it."""

    packed: bytes
    comparison: Comparison


def learn(parent: ModelFile, feedback: Iterable[Feedback], sources: Sequence[str]) -> Learned | None:
    """None if the parent has learned all of the feedback already."""
    model, known = GrantModel(parent), set(parent.parts.get(_LEARNED, ()))
    usable = learnable(feedback)
    if not usable:
        raise UsageError("the feedback has no verdict on funding that quotes its article, so there is nothing to learn")
    fresh = [each for each in usable if fingerprint(each) not in known]
    if not fresh:
        return None
    finder, old = _finder(model.stages), model.calibrations[Method.TREES]
    verdicts = [verdict_of(each, finder) for each in fresh]

    held_out = _held_out(verdicts, finder, old)
    threshold = safe_threshold(held_out, old.threshold)
    comparison = Comparison(
        [Marks.of(attempt(each.verdict, finder), old) for each, _ in held_out],
        [Marks.of(each, calibration._replace(threshold=threshold)) for each, calibration in held_out],
        threshold,
    )

    stages = learn_stages(verdicts, finder)
    calibration = learn_confidence([each for each, _ in held_out], old)._replace(threshold=threshold)
    parts = model_parts(stages, model.calibrations | {Method.TREES: calibration})
    parts[_LEARNED] = sorted(known.union(map(fingerprint, fresh)))
    step = {
        "grantline": __version__,
        "parent": parent.version,
        "sources": list(sources),
        "verdicts": len(verdicts),
        "audited": sum(verdict.is_audit for verdict in verdicts),
        "funders_added_or_renamed": sum(
            each not in finder.knowledge_base.own_entries for each in stages.knowledge_base.own_entries
        ),
    }
    steps = [*parent.training.get("learning", ()), step]
    training = parent.training | {"accept_threshold": threshold, "parent": parent.version, "learning": steps}
    return Learned(pack(KIND, FEATURE_VERSION, parts, training, _scores(comparison)), comparison)


def _finder(stages: Stages) -> Finder:
    return Finder(stages, stages.knowledge_base, Method.TREES)


def _held_out(verdicts: list[Verdict], finder: Finder, old: Calibration) -> list[tuple[Attempt, Calibration]]:
    """Each verdict as it is answered, and with the confidence that is learned, without its fold."""
    dealt = sorted(verdicts, key=lambda verdict: lot(verdict.document, "learning"))
    folds = [dealt[fold::_FOLDS] for fold in range(min(_FOLDS, len(dealt)))]
    attempts = []
    for fold in folds:
        others = [verdict for other in folds if other is not fold for verdict in other]
        taught = _finder(learn_stages(others, finder))
        attempts.append([attempt(verdict, taught) for verdict in fold])
    held_out = []
    for of_fold in attempts:
        calibration = learn_confidence([each for other in attempts if other is not of_fold for each in other], old)
        held_out += [(each, calibration) for each in of_fold]
    return held_out


def _scores(comparison: Comparison) -> dict[str, object]:
    """The parent's scores are left behind, since they are not this model's."""
    shares = {
        side: {name: share._asdict() for name, share in shares_of(marks).items()}
        for side, marks in (("before", comparison.before), ("after", comparison.after))
    }
    return {"held_out_verdicts": {"finding": comparison.finding, **shares}}
