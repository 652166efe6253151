"""Cost against an article's format and size. It times each article, so it runs the pipeline in this process."""

import math
from bisect import bisect
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import orjson

from bench.figures import Cost
from bench.rivals import cpu_seconds, yardstick
from bench.sample import Sample, chunks, is_xml
from grantline.errors import Refusal
from grantline.events import parse_event
from grantline.loading import load_pipeline
from grantline.pipeline import Settings, scanner
from grantline.readers import read_article

_BOUNDS_KB = (25, 50, 100, 200, 400)
_CHUNK_ARTICLES = 50


def costs_by_size(sample: Sample) -> dict[tuple[str, str], Cost]:
    """By format and band of event size. Articles that are refused are left out."""
    pipeline = load_pipeline(None, None, Settings())

    def extract(event: bytes) -> bytes:
        return orjson.dumps(pipeline.process(parse_event(event)))

    for message in sample.warm_up:
        with suppress(Refusal):
            extract(message.value)
    costs: dict[tuple[str, int], Cost] = defaultdict(Cost)
    for chunk in chunks(sample.measured, _CHUNK_ARTICLES):
        seconds = {}
        for message in chunk:
            with suppress(Refusal):
                before = _helpers_cpu()
                seconds[message] = cpu_seconds(extract, [message.value]) + _helpers_cpu() - before
        for message, spent in seconds.items():
            against = cpu_seconds(yardstick, [message.value]) if is_xml(message) else math.nan
            costs[_format(message.value), bisect(_BOUNDS_KB, len(message.value) / 1000)].add(1, spent, against)
    return {(kind, _band_name(band)): costs[kind, band] for kind, band in sorted(costs)}


def _helpers_cpu() -> float:
    """PDFium runs in a child process that lives on, which `getrusage` leaves out."""
    children = Path("/proc/thread-self/children").read_text().split()
    return sum(int(Path(f"/proc/{child}/schedstat").read_text().split()[0]) for child in children) / 1e9


def _format(event: bytes) -> str:
    return read_article(parse_event(event).content or "", scanner=scanner()).format


def _band_name(band: int) -> str:
    bounds = (0, *_BOUNDS_KB)
    return f"over {bounds[-1]} KB" if band == len(_BOUNDS_KB) else f"{bounds[band]} to {bounds[band + 1]} KB"
