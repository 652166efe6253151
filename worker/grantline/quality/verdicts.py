"""Feedback → true positives, false positives and misses, each counted once."""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from grantline.quality.feedback import Feedback
from grantline.quality.history import History, Outcome
from grantline.quality.matching import match_grants

REMEMBERED_ARTICLES = 100_000
MAX_OTHER_MODELS = 16
OTHER_MODEL = "other"
_MODEL_VERSION = re.compile(r"[0-9a-f]{8}")
_RIGHT, _FALSE, _MISSED = "true_positive", "false_positive", "false_negative"
_NOT_PUBLISHED = "none"


class Verdict(NamedTuple):
    """The values of a counter's labels."""

    model: str
    audit: str  # "true" or "false"
    status: str  # as published: "accepted" or "review"; "none" for a missed number
    field: str  # "number", or "funder" of a number that is right
    verdict: str


class Change(NamedTuple):
    """Counters only rise, so what a correction takes back is counted apart and subtracted in the query."""

    outcome: Outcome
    added: Counter[Verdict]
    retracted: Counter[Verdict]


class FeedbackLedger:
    """One replica's memory. It needs no database: all feedback on an article lies in one partition."""

    def __init__(self, capacity: int = REMEMBERED_ARTICLES) -> None:
        self._capacity = capacity
        self._histories: OrderedDict[str, History[Counter[Verdict]]] = OrderedDict()
        self._has_forgotten = False
        self._served_models: set[str] = set()
        self._other_models: set[str] = set()

    def admit(self, model: str) -> list[Verdict]:
        """Reserves a label for a model that this replica loaded. Returns the series to start at zero."""
        self._served_models.add(model)
        kinds = [(_NOT_PUBLISHED, "number", _MISSED)]
        for status in ("accepted", "review"):
            kinds += [(status, "number", verdict) for verdict in (_RIGHT, _FALSE)]
            kinds += [(status, "funder", verdict) for verdict in (_RIGHT, _FALSE, _MISSED)]
        return [Verdict(model, audit, *kind) for audit, kind in product(("true", "false"), kinds)]

    def enter(self, feedback: Feedback) -> Change:
        """Call it in a partition's order. To recall what another replica counted, enter that and drop the result."""
        history = self._history(feedback.record["article_id"])
        before = _total(history)
        if self._has_forgotten and feedback.supersedes and not history.knows(feedback.supersedes):
            history.enter(feedback, Counter())
            outcome = Outcome.UNMATCHED
        else:
            model, audit = self._model_label(feedback.record["model"]), str(feedback.record["audit"]).lower()
            outcome = history.enter(feedback, Counter(Verdict(model, audit, *kind) for kind in _judge(feedback)))
        after = _total(history)
        return Change(outcome, after - before, before - after)

    def forget(self) -> None:
        """Call it before the partitions are read again from their start."""
        self._histories.clear()
        self._has_forgotten = False

    def _history(self, article_id: str) -> History[Counter[Verdict]]:
        history = self._histories.setdefault(article_id, History())
        self._histories.move_to_end(article_id)
        if len(self._histories) > self._capacity:
            self._histories.popitem(last=False)
            self._has_forgotten = True
        return history

    def _model_label(self, model: str) -> str:
        if model in self._served_models:
            return model
        if _MODEL_VERSION.fullmatch(model) and len(self._other_models) < MAX_OTHER_MODELS:
            self._other_models.add(model)
        return model if model in self._other_models else OTHER_MODEL


def _total(history: History[Counter[Verdict]]) -> Counter[Verdict]:
    return sum(history.standing().values(), Counter[Verdict]())


def _judge(feedback: Feedback) -> Iterator[tuple[str, str, str]]:
    matching = match_grants(feedback.record["grants"], feedback.truth)
    for grant in matching.false:
        yield grant["status"], "number", _FALSE
    for _ in matching.missed:
        yield _NOT_PUBLISHED, "number", _MISSED
    for pair in matching.pairs:
        status, agrees = pair.found["status"], pair.funder_agrees
        yield status, "number", _RIGHT
        if agrees is not None:
            yield status, "funder", _RIGHT if agrees else _MISSED
        if agrees is False and pair.found["funder"]:  # a wrong funder is both a false one and a missed one
            yield status, "funder", _FALSE
