"""Feedback → true positives, false positives and misses, each counted once."""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from grantline.evaluation.matching import match_grants
from grantline.feedback.history import History, Receipt
from grantline.feedback.message import Feedback

REMEMBERED_IDS = 100_000
IDS_AN_ARTICLE = 50  # of feedback, and as many of superseded feedback
MAX_OTHER_MODELS = 16
OTHER_MODEL = "other"
_MODEL_VERSION = re.compile(r"[0-9a-f]{8}")
_RIGHT, _FALSE, _MISSED = "true_positive", "false_positive", "false_negative"
_NOT_PUBLISHED = "none"


class Series(NamedTuple):
    """One time series of the verdict counters: the values of its labels."""

    model: str
    audit: str  # "true" or "false"
    status: str  # as published: "accepted" or "review"; "none" for a missed number
    field: str  # "number", or "funder" of a number that is right
    verdict: str


class Change(NamedTuple):
    """Counters only rise, so what a correction takes back is counted apart and subtracted in the query."""

    outcome: Receipt
    added: Counter[Series]
    retracted: Counter[Series]


class Scoreboard:
    """One replica's counts. They need no database: all feedback on an article lies in one partition."""

    def __init__(self, capacity: int = REMEMBERED_IDS) -> None:
        self._capacity = capacity
        self._ids = 0
        self._histories: OrderedDict[str, History[Counter[Series]]] = OrderedDict()
        self._has_forgotten = False
        self._served_models: set[str] = set()
        self._other_models: set[str] = set()

    def admit(self, model: str) -> list[Series]:
        """Reserves a label for a model that this replica loaded. Returns the series to start at zero."""
        self._served_models.add(model)
        kinds = [(_NOT_PUBLISHED, "number", _MISSED)]
        for status in ("accepted", "review"):
            kinds += [(status, "number", verdict) for verdict in (_RIGHT, _FALSE)]
            kinds += [(status, "funder", verdict) for verdict in (_RIGHT, _FALSE, _MISSED)]
        return [Series(model, audit, *kind) for audit, kind in product(("true", "false"), kinds)]

    def enter(self, feedback: Feedback) -> Change:
        """Call it in a partition's order."""
        outcome, added, retracted = self.recall(feedback)
        added, retracted = self._labelled(added), self._labelled(retracted)
        return Change(outcome, added - retracted, retracted - added)

    def recall(self, feedback: Feedback) -> Change:
        """For what has been counted already. It spends no label, or the oldest models would take them all."""
        article_id, verdicts = feedback.record["article_id"], _verdicts(feedback)
        history = self._histories.pop(article_id, History())
        self._ids -= len(history)
        before, has_gaps = _total(history), self._has_forgotten or history.is_trimmed
        if has_gaps and feedback.supersedes and not history.knows(feedback.supersedes):
            history.enter(feedback, Counter())
            outcome = Receipt.UNMATCHED
        else:
            outcome = history.enter(feedback, verdicts)
        after = _total(history)
        self._keep(article_id, history)
        return Change(outcome, after - before, before - after)

    def forget(self, for_good: bool = False) -> None:
        """Call it before the partitions are read again; `for_good` if that is not from their start."""
        self._histories.clear()
        self._ids, self._has_forgotten = 0, for_good

    def _keep(self, article_id: str, history: History[Counter[Series]]) -> None:
        history.trim(IDS_AN_ARTICLE)
        self._ids += len(history)
        while self._ids > self._capacity and self._histories:
            self._ids -= len(self._histories.popitem(last=False)[1])
            self._has_forgotten = True
        self._histories[article_id] = history

    def _labelled(self, verdicts: Counter[Series]) -> Counter[Series]:
        labelled = Counter[Series]()
        for verdict, count in verdicts.items():
            labelled[verdict._replace(model=self._model_label(verdict.model))] += count
        return labelled

    def _model_label(self, model: str) -> str:
        if model in self._served_models or model == OTHER_MODEL:
            return model
        if len(self._other_models) < MAX_OTHER_MODELS:
            self._other_models.add(model)
        return model if model in self._other_models else OTHER_MODEL


def _total(history: History[Counter[Series]]) -> Counter[Series]:
    total = Counter[Series]()
    for verdicts in history.standing().values():
        total.update(verdicts)
    return total


def _verdicts(feedback: Feedback) -> Counter[Series]:
    record = feedback.record
    model = record["model"] if _MODEL_VERSION.fullmatch(record["model"]) else OTHER_MODEL
    return Counter(Series(model, str(record["audit"]).lower(), *kind) for kind in _judge(feedback))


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
