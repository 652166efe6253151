"""Takes the sources of `extract` through the pipeline, in this process or spread over several."""

import os
import pickle
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace

from grantline.errors import GrantlineError
from grantline.events import Event
from grantline.pipeline import ContentLoader, Pipeline
from grantline.records import Record
from grantline.sources.entries import Entry, Notice, Source
from grantline.standing import Succession

# Large enough that handing a batch over costs little, small enough that no process is left with a long tail.
_BATCH_BYTES = 4 << 20
_BATCH_SOURCES = 64
_BATCHES_AHEAD_A_JOB = 4


@dataclass(frozen=True)
class Withdrawal(Notice):
    """The notice of an event that withdraws an article."""

    article_id: str
    revision: str | int | None


@dataclass(frozen=True)
class Job:
    """What each process does: reads sources, and puts each event's outcome in its place."""

    pipeline: Pipeline
    load: ContentLoader

    def run(self, sources: Iterable[Source]) -> Iterator[Entry[Record]]:
        entries = (entry for source in sources for entry in source.read())
        for entry, outcome in self.pipeline.process_all(map(_take_event, entries), self.load):
            if outcome is None:
                yield entry
            else:
                yield replace(entry, value=outcome.record or outcome.refusal or entry.value)


def _take_event(entry: Entry[Event]) -> tuple[Entry[Record], Event | None]:
    """The entry is left as it reads if the event is a withdrawal, and holds on to no content."""
    event = entry.value
    if not isinstance(event, Event):
        return Entry(entry.origin, event), None
    withdrawal = Withdrawal("withdrawn, so it has no record", event.article_id, event.revision)
    return Entry(f"{entry.origin} ({event.article_id})", withdrawal), event


def standing_only(entries: Iterable[Entry[Record]]) -> Iterator[Entry[Record]]:
    """Puts a notice in place of each record that does not stand. Only the end tells, so records wait on disk."""
    succession = Succession()
    with tempfile.TemporaryFile() as waiting:
        for place, entry in enumerate(entries):
            outcome = entry.value
            if isinstance(outcome, dict) and outcome["coverage"] == "full":  # metadata alone displaces nothing
                succession.enter(outcome["article_id"], outcome.get("revision"), place)
                pickle.dump((place, entry), waiting)
                continue
            if isinstance(outcome, Withdrawal):
                succession.enter(outcome.article_id, outcome.revision, place)
            yield entry
        places = succession.standing_places()
        end = waiting.tell()
        waiting.seek(0)
        while waiting.tell() < end:
            place, entry = pickle.load(waiting)
            yield entry if place in places else Entry(entry.origin, Notice("left out: superseded or withdrawn"))


def extract_all(
    job: Job, sources: Iterable[Source], processes: int, *, is_live: bool
) -> Generator[Entry[Record], None, None]:
    """In the order of the sources. With `is_live` the next may be long in coming, so none waits for it."""
    if processes == 1:
        for batch in ([source] for source in sources) if is_live else [sources]:
            yield from job.run(batch)
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    # A fork inherits the loaded models, and is safe on Linux alone.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start_job, (job,))
    pending: deque[Future[list[Entry[Record]]]] = deque()
    try:
        for batch in _batches(sources):
            pending.append(pool.submit(_run_batch, batch))
            while pending and (len(pending) > processes * _BATCHES_AHEAD_A_JOB or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor as error:
        raise GrantlineError("a job was killed, perhaps for want of memory; the output is not complete") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        batch.append(source)
        size += source.size
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_SOURCES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


_job: Job


def _start_job(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: list[Source]) -> list[Entry[Record]]:
    return list(_job.run(batch))
