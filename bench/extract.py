"""`grantline extract` as a user runs it: in a new process, whose caches have seen none of the articles."""

import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
import orjson

from bench.figures import Cost, quotient
from bench.rivals import Work, cpu_seconds, yardstick
from bench.sample import Sample, chunks, write_events

EXTRACT = "`extract`"
YARDSTICK = "the yardstick: orjson and one lxml parse"
_CHUNK_ARTICLES = 50
_REPEATS = 5
_SOME_REFUSED = 1


class Timing(NamedTuple):
    wall: float
    cpu: float


class SpeedUp(NamedTuple):
    whole_command: float
    start_up_apart: float


def costs(sample: Sample, rivals: Mapping[str, Work], folder: Path) -> dict[str, Cost]:
    """`extract` stands still on its full pipe while the others take their turn, so all meet the same machine."""
    start_up = _median_timing("--events", write_events(folder / "warm-up.jsonl", sample.warm_up)).cpu
    events = write_events(folder / "events.jsonl", sample.whole)
    seconds: dict[str, float] = defaultdict(float)
    before = _children_cpu()
    with subprocess.Popen(_command("--events", events), stdout=subprocess.PIPE) as process:
        assert process.stdout
        records = 0
        for chunk in chunks([message.value for message in sample.measured], _CHUNK_ARTICLES):
            records += len(list(islice(process.stdout, len(chunk))))
            for name, work in {**rivals, YARDSTICK: yardstick}.items():
                seconds[name] += cpu_seconds(work, chunk)
        records += len(list(process.stdout))
    # A refusal is cheap, so many of them would flatter the figure.
    if records < 0.99 * len(sample.whole):
        raise click.ClickException(f"`extract` made only {records:,} records of {len(sample.whole):,} articles")
    seconds[EXTRACT] = _children_cpu() - before - start_up
    return {name: Cost(len(sample.measured), spent, seconds[YARDSTICK]) for name, spent in seconds.items()}


def speed_up(sample: Sample, jobs: int, folder: Path) -> SpeedUp:
    """In wall time, against one job. The runs take turns."""
    start_up = _median_timing("--events", write_events(folder / "warm-up.jsonl", sample.warm_up)).wall
    events = write_events(folder / "events.jsonl", sample.whole)
    runs = [[_timing("--events", events, f"--jobs={count}").wall for count in (1, jobs)] for _ in range(_REPEATS)]
    one, several = map(statistics.median, zip(*runs, strict=True))
    return SpeedUp(one / several, quotient(one - start_up, several - start_up))


def cold_start(sample: Sample, folder: Path) -> tuple[int, Timing]:
    """The size of the median article, and the time of a command that reads that file alone."""
    middle = sorted((message.value for message in sample.whole), key=len)[len(sample.whole) // 2]
    article = folder / "article.xml"
    size = article.write_bytes(orjson.loads(middle)["content"].encode())
    return size, _median_timing(article)


def _command(*arguments: str | Path) -> Sequence[str | Path]:
    return [sys.executable, "-m", "grantline", "extract", *arguments]


def _timing(*arguments: str | Path) -> Timing:
    wall, cpu = time.perf_counter(), _children_cpu()
    result = subprocess.run(_command(*arguments), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if result.returncode and not (result.returncode == _SOME_REFUSED and b": refused: " in result.stderr):
        raise click.ClickException(f"`extract` failed: {result.stderr.decode(errors='replace')}")
    return Timing(time.perf_counter() - wall, _children_cpu() - cpu)


def _median_timing(*arguments: str | Path) -> Timing:
    return Timing(*map(statistics.median, zip(*(_timing(*arguments) for _ in range(_REPEATS)), strict=True)))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
