"""Curators' verdicts as examples, and how much of the site's feed each stands for.

Curators read what triage selected, so their verdicts hold far more positives than the feed does. Of the articles that
it passed over they see only the audit sample, which must therefore stand for all of those.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct

from grantline.errors import Refusal, UsageError
from grantline.evaluation.labels import checked
from grantline.feedback.message import Feedback
from grantline.records import TriageMetadata
from grantline.training.triage.examples import Example
from grantline.triage.fields import Fields

# Older verdicts still train, but say nothing of what the site sees now.
RECENT = timedelta(days=365)


class Verdict(NamedTuple):
    """A judged article, and how it came before a curator."""

    example: Example
    selected: bool  # for any category, since a curator then judges them all
    audit: bool
    at: datetime | None = None


class _Decision(Struct):
    selected: bool


class _Triaged(Struct):
    """What is read here of a record."""

    triage: dict[str, _Decision] = {}
    metadata: TriageMetadata | None = None


def verdicts_in(
    feedback: Iterable[Feedback], labelled: Sequence[Example], notify: Callable[[str], None]
) -> list[Verdict]:
    """The last verdict on each article's categories. One that is of no use is left out, as the topic never loses it."""
    known = {example.article_id: example for example in labelled}
    latest = {each.record["article_id"]: each for each in feedback if each.truth.categories is not None}
    verdicts, left_out = [], Counter[str]()
    for article_id, each in latest.items():
        try:
            verdict = _verdict(each, known.get(article_id))
        except Refusal as refusal:
            left_out[refusal.detail] += 1
            continue
        if any(verdict.example.fields):
            verdicts.append(verdict)
        else:
            left_out['no "metadata" in the feedback or its record'] += 1
    for cause, count in left_out.items():
        notify(f"Left out {count:,} of {len(latest):,} verdicts: {cause}")
    if not verdicts:
        raise UsageError('the feedback holds no verdict on triage, which needs "categories" and "metadata"')
    return verdicts


def _verdict(feedback: Feedback, labelled: Example | None) -> Verdict:
    record = checked(feedback.record, _Triaged)
    text = (record.metadata or TriageMetadata()) | (feedback.metadata or TriageMetadata())
    fields = Fields(text.get("title", ""), text.get("abstract", ""), tuple(text.get("mesh", ())), "")
    chosen = frozenset(name.strip() for name in feedback.truth.categories or () if name.strip())
    # The desk offers only the categories of the model that made the record.
    judged = chosen.union(record.triage) if record.triage else None
    if labelled:
        fields = fields if any(fields) else labelled.fields
        chosen, judged = chosen | (labelled.categories - judged if judged else frozenset()), None
    example = Example(fields, chosen, feedback.record["article_id"], judged)
    selected = any(decision.selected for decision in record.triage.values())
    return Verdict(example, selected, feedback.record["audit"], feedback.at)


def feed_share(verdicts: Sequence[Verdict], category: str) -> float | None:
    """The share of positives in the recent feed, if the audit shows anything of the articles that were passed over."""
    weighted = zip(verdicts, feed_weights(verdicts), strict=True)
    counted = [(each, weight) for each, weight in weighted if weight and each.example.is_judged_for(category)]
    if all(each.selected for each, _ in counted):
        return None
    positive = sum(weight for each, weight in counted if category in each.example.categories)
    return positive / sum(weight for _, weight in counted)


def feed_weights(verdicts: Sequence[Verdict]) -> list[float]:
    """How many articles of the recent feed each verdict stands for.

    One that was neither selected nor audited stands for none: somebody went looking for it.
    """
    newest = max((each.at for each in verdicts if each.at), default=None)
    is_recent = [not (newest and each.at) or newest - each.at <= RECENT for each in verdicts]
    audited = [each.audit for each, recent in zip(verdicts, is_recent, strict=True) if recent and each.selected]
    # Records do not carry the audit's share, but the selected ones show it. The ones keep a small count from zero.
    per_audit = (len(audited) + 1) / (sum(audited) + 1)
    weights = (1.0 if each.selected else per_audit * each.audit for each in verdicts)
    return [weight * recent for weight, recent in zip(weights, is_recent, strict=True)]
