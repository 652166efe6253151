"""Learns how often the model is right on this feed, from its answers to verdicts that it had not learned from."""

from collections.abc import Sequence

from grantline.evaluation.intervals import wilson_interval
from grantline.grants.awards.confidence import Calibration, review_reason
from grantline.grants.awards.features import award_features, award_terms
from grantline.grants.scoring.ranker import logit
from grantline.learning.adjustment import Option, Prior, adjustments
from grantline.learning.comparison import Attempt
from grantline.training.grants.judging import PAIR_PRECISION

# A term speaks of one funder, so it may move far. A feature speaks of all, and the verdicts are mostly hard cases.
_TERM_VARIANCE = 1.5
_FEATURE_VARIANCE = 0.02
# Of a funder that many works credit, a few complaints are more likely slips than news.
_WELL_KNOWN_WORKS = 5_000
_WELL_KNOWN_VARIANCE = 0.08
_FEWEST_FAILED_AUDITS = 5  # articles, lest a careless verdict or two send the whole feed to review
_SLIPS = 0.05  # with less, one wrong verdict in twenty undoes the gain; with 0.1, more wrong grants are accepted
_STEP = 0.0001  # of confidence, as it is rounded


def learn_confidence(attempts: Sequence[Attempt], calibration: Calibration) -> Calibration:
    articles, largest = [], dict.fromkeys(calibration.weights, 1.0)
    well_known: set[str] = set()
    for attempt in attempts:
        questions = []
        for award, right in attempt.judged:
            features = {name: value for name, value in award_features(award).items() if value and name in largest}
            largest |= {name: max(largest[name], abs(value)) for name, value in features.items()}
            seen = features | dict.fromkeys(its_terms := award_terms(award), 1.0)
            well_known.update(its_terms if award.funder_works >= _WELL_KNOWN_WORKS else ())
            questions.append([Option(seen, logit(calibration.confidence(award), _STEP), right)])
        articles.append(questions)

    def prior(name: str) -> Prior:
        variance = _FEATURE_VARIANCE / largest[name] ** 2 if name in largest else _TERM_VARIANCE
        return Prior(_WELL_KNOWN_VARIANCE if name in well_known else variance, variance)

    weights, terms = dict(calibration.weights), dict(calibration.terms or {})
    for name, move in adjustments(articles, prior, _SLIPS).items():
        table = weights if name in weights else terms
        table[name] = round(table.get(name, 0.0) + move, 4)
    return calibration._replace(weights=weights, terms=terms)


def safe_threshold(held_out: Sequence[tuple[Attempt, Calibration]], threshold: float) -> float:
    """Raised until the audits no longer show that `accepted` breaks its promise. Only they are a fair sample."""
    audited = sorted(
        (calibration.confidence(award), right, attempt.verdict.document.article_id)
        for attempt, calibration in held_out
        for award, right in attempt.judged
        if attempt.verdict.is_audit and review_reason(award, calibration.confidence(award), threshold) is None
    )
    if len({article_id for _, right, article_id in audited if not right}) < _FEWEST_FAILED_AUDITS:
        return threshold
    right_above = sum(right for _, right, _ in audited)
    for position, (confidence, right, _) in enumerate(audited):
        if wilson_interval(right_above, len(audited) - position)[1] >= PAIR_PRECISION:
            break
        threshold, right_above = round(confidence + _STEP, 4), right_above - right
    return threshold
