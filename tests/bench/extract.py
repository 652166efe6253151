"""`grantline extract` as a user runs it: in a new process, whose caches have seen none of the articles."""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
import orjson

from tests.bench.figures import Cost, quotient
from tests.bench.sample import Sample, write_events
from tests.bench.turns import Turn

_REPEATS = 5
_SOME_REFUSED = 1


class Timing(NamedTuple):
    wall: float
    cpu: float


class SpeedUp(NamedTuple):
    whole_command: float
    start_up_apart: float
    separate_commands: float  # side by side, sharing nothing: the most that this machine's cores give


@contextmanager
def in_turns(sample: Sample, folder: Path, cost: Cost) -> Iterator[Turn]:
    """Between its turns `extract` stands still on its full pipe. Its CPU time is known, and added, when it ends."""
    start_up = _start_up(sample, folder).cpu
    command = _command("--events", write_events(folder / "events.jsonl", sample.whole))
    records: list[bytes] = []
    before = _children_cpu()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout
        assert output
        yield lambda chunk: records.extend(islice(output, len(chunk)))
        records += output
    # A refusal is cheap, so many of them would flatter the figure.
    if len(records) < 0.99 * len(sample.whole):
        raise click.ClickException(f"`extract` made only {len(records):,} records of {len(sample.whole):,} articles")
    cost.seconds += _children_cpu() - before - start_up


def speed_up(sample: Sample, jobs: int, folder: Path) -> SpeedUp:
    """In wall time, against one job. The runs take turns."""
    start_up = _start_up(sample, folder).wall
    events = ("--events", write_events(folder / "events.jsonl", sample.whole))

    def side_by_side() -> float:
        with ThreadPoolExecutor(jobs) as pool:
            return max(pool.map(lambda _: _timing(*events).wall, range(jobs)))

    runs = [(_timing(*events).wall, _timing(*events, f"--jobs={jobs}").wall, side_by_side()) for _ in range(_REPEATS)]
    one, several, separate = map(statistics.median, zip(*runs, strict=True))
    return SpeedUp(one / several, quotient(one - start_up, several - start_up), jobs * one / separate)


def cold_start(sample: Sample, folder: Path) -> tuple[int, Timing]:
    """The size of the median article, and the time of a command that reads that file alone."""
    middle = sorted((message.value for message in sample.whole), key=len)[len(sample.whole) // 2]
    article = folder / "article.xml"
    size = article.write_bytes(orjson.loads(middle)["content"].encode())
    return size, _median_timing(article)


def _start_up(sample: Sample, folder: Path) -> Timing:
    return _median_timing("--events", write_events(folder / "warm-up.jsonl", sample.warm_up))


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
