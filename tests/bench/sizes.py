"""Cost by stage, and against an article's format and size. That needs the pipeline in this process."""

import math
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import orjson

from grantline.errors import Refusal
from grantline.events import parse_event
from grantline.grants.steps import completed
from grantline.loading import load_pipeline
from grantline.pipeline import Pipeline, Settings
from tests.bench.figures import Cost
from tests.bench.rivals import cpu_seconds, yardstick
from tests.bench.sample import Message, Sample, chunks, is_xml

_STAGES = ("decode the event", "scan, cut, parse and checksum", "grants, funders, databanks", "encode")
_BOUNDS_KB = (25, 50, 100, 200, 400)
_CHUNK_ARTICLES = 50


class Breakdown(NamedTuple):
    by_stage: dict[str, Cost]
    by_size: dict[tuple[str, str], Cost]  # by format and band of event size


def breakdown(sample: Sample) -> Breakdown:
    """Articles that are refused are left out."""
    pipeline = load_pipeline(None, None, Settings())
    list(_timed(pipeline, sample.warm_up))
    by_stage = {stage: Cost() for stage in _STAGES}
    by_size: dict[tuple[str, int], Cost] = defaultdict(Cost)
    for chunk in chunks(sample.measured, _CHUNK_ARTICLES):
        timed = list(_timed(pipeline, chunk))
        xml = set(filter(is_xml, chunk))
        for message, kind, seconds in timed:
            against = cpu_seconds(yardstick, [message.value]) if message in xml else math.nan
            by_size[kind, bisect(_BOUNDS_KB, len(message.value) / 1000)].add(1, sum(seconds), against)
            for cost, spent in zip(by_stage.values(), seconds, strict=True):
                cost.add(1, spent, against)
    return Breakdown(by_stage, {(kind, _band_name(band)): by_size[kind, band] for kind, band in sorted(by_size)})


def _timed(pipeline: Pipeline, messages: Sequence[Message]) -> Iterator[tuple[Message, str, list[float]]]:
    """Each with its format and the CPU seconds of each stage."""
    for message in messages:
        helpers, marks = helpers_cpu(), [time.process_time()]
        try:
            event = parse_event(message.value)
            marks.append(time.process_time())
            record, article = pipeline._read(event)
            marks.append(time.process_time())
            record = completed(pipeline._finding(record, article)).record
            marks.append(time.process_time())
            orjson.dumps(record)
            marks.append(time.process_time())
        except Refusal:
            continue
        decoding, reading, *later = (end - start for start, end in pairwise(marks))
        yield message, article.format, [decoding, reading + helpers_cpu() - helpers, *later]


def helpers_cpu() -> float:
    """PDFium runs in a child process that lives on, which `getrusage` leaves out."""
    children = Path("/proc/thread-self/children").read_text().split()
    return sum(int(Path(f"/proc/{child}/schedstat").read_text().split()[0]) for child in children) / 1e9


def _band_name(band: int) -> str:
    bounds = (0, *_BOUNDS_KB)
    return f"over {bounds[-1]} KB" if band == len(_BOUNDS_KB) else f"{bounds[band]} to {bounds[band + 1]} KB"
