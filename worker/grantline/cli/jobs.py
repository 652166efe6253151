"""The work of `extract`, in this process or spread over several."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from grantline.cli.options.pipeline import PipelineOptions
from grantline.errors import GrantlineError, Reason, Refusal, Unavailable
from grantline.events import Event
from grantline.pipeline import Draft
from grantline.records import Record
from grantline.sources.content_root import load_content
from grantline.sources.parcels import Claim, Item, Notice, Parcel, internal_error

# Large enough that handing a batch over costs little, small enough that no process is left with a long tail.
_BATCH_BYTES = 4 << 20
_BATCH_PARCELS = 64
_BATCHES_AHEAD_A_JOB = 4
# About 300 ordinary articles. By the clock, so that slow ones show their progress and large ones do not pile up.
_READ_AHEAD_SECONDS = 0.25


class Result(NamedTuple):
    origin: str
    outcome: Record | Refusal | Notice
    claim: Claim | None


class _Started(NamedTuple):
    origin: str
    outcome: Draft | Refusal | Notice
    claim: Claim | None
    article_id: str | None = None


class Extractor:
    def __init__(self, options: PipelineOptions, content_root: Path | None) -> None:
        self._options, self._content_root = options, content_root
        self._pipeline = options.load()

    def __reduce__(self) -> tuple[object, ...]:
        """A process that was not forked loads the models itself."""
        return Extractor, (self._options, self._content_root)

    def results(self, parcels: Iterable[Parcel], *, is_live: bool = False) -> Iterator[Result]:
        """Reads some articles and then completes their records, since each article pushes the model out of the cache.

        With `is_live`, the next article may be long in coming, and none waits for it.
        """
        started: list[_Started] = []
        deadline = time.monotonic() + _READ_AHEAD_SECONDS
        for item in (item for parcel in parcels for item in parcel.open()):
            started.append(self._start(item))
            if is_live or time.monotonic() >= deadline:
                yield from [self._complete(each) for each in started]
                started, deadline = [], time.monotonic() + _READ_AHEAD_SECONDS
        yield from [self._complete(each) for each in started]

    def _start(self, item: Item) -> _Started:
        origin, event, claim = item
        if not isinstance(event, Event):
            return _Started(origin, event, claim)
        outcome: Draft | Refusal | Notice = Notice("withdrawn, so it has no record")
        try:
            if not event.deleted:
                outcome = self._pipeline.draft(load_content(event, self._content_root))
        except Unavailable as error:  # Unlike the worker, this command has no later in which to try again.
            outcome = Refusal(Reason.BAD_CONTENT_PATH, str(error)) if event.content_path else internal_error(error)
        except Exception as error:
            outcome = _as_refusal(error)
        return _Started(origin, outcome, claim, event.article_id)

    def _complete(self, started: _Started) -> Result:
        origin, outcome, claim, article_id = started
        if isinstance(outcome, Draft):
            try:
                return Result(origin, self._pipeline.complete(outcome).record, claim)
            except Exception as error:
                outcome = _as_refusal(error)
        return Result(origin if claim or article_id is None else f"{origin} ({article_id})", outcome, claim)


def _as_refusal(error: Exception) -> Refusal:
    return error if isinstance(error, Refusal) else internal_error(error)


def results_in_order(
    extractor: Extractor, parcels: Iterable[Parcel], jobs: int, *, is_live: bool
) -> Generator[Result, None, None]:
    if jobs == 1:
        yield from extractor.results(parcels, is_live=is_live)
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    # A fork inherits the loaded models, and is safe on Linux alone.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_job, (extractor,))
    pending: deque[Future[list[Result]]] = deque()
    try:
        for batch in _batches(parcels):
            pending.append(pool.submit(_run_batch, batch))
            while pending and (len(pending) > jobs * _BATCHES_AHEAD_A_JOB or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor as error:
        raise GrantlineError("a job was killed, perhaps for want of memory; the output is not complete") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(parcels: Iterable[Parcel]) -> Iterator[list[Parcel]]:
    batch: list[Parcel] = []
    size = 0
    for parcel in parcels:
        batch.append(parcel)
        size += parcel.size
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_PARCELS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


_job_extractor: Extractor


def _start_job(extractor: Extractor) -> None:
    global _job_extractor
    _job_extractor = extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: list[Parcel]) -> list[Result]:
    return list(_job_extractor.results(batch))
