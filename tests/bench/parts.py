"""The parts of a run. Each yields its text and its targets, and a measurement that two need is made once."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.bench import extract, formats
from tests.bench.deployment import Deployment, deployed
from tests.bench.figures import COST_HEADINGS, Cost, Target, quotient, table
from tests.bench.rivals import rivals
from tests.bench.sample import Sample, only_xml
from tests.bench.sizes import breakdown
from tests.bench.turns import in_this_process, take_turns
from tests.bench.worker import Backlog, at_rate

Findings = Iterator[str | Target]

_SHORT_TURN = 50
_LONG_TURN = 500  # enough for a backlog, and for several full batches
_BACKLOG_HEADINGS = ("under a backlog", *COST_HEADINGS, "articles a second", "peak MB a replica")


@dataclass
class Run:
    sample: Sample
    folder: Path
    bootstrap: Callable[[], str]  # starts the broker when a part first needs it

    @cached_property
    def xml(self) -> Sample:
        return only_xml(self.sample)

    @cached_property
    def worker_and_extract(self) -> tuple[Backlog, Cost]:
        alone = Cost()
        with self.deployed(1) as deployment, extract.in_turns(self.xml, self.folder, alone) as turn:
            backlog = Backlog(deployment)
            take_turns({backlog.cost: backlog.turn, alone: turn}, self.xml.measured, _LONG_TURN)
        return backlog, alone

    def deployed(self, replicas: int) -> AbstractContextManager[Deployment]:
        return deployed(self.bootstrap(), replicas, self.xml.warm_up, self.folder)


def _extract(run: Run) -> Findings:
    others = rivals(message.value for message in run.xml.warm_up)
    ours, costs = Cost(), {name: Cost() for name in others}
    turns = {costs[name]: in_this_process(work, costs[name]) for name, work in others.items()}
    with extract.in_turns(run.xml, run.folder, ours) as turn:
        least = take_turns({ours: turn, **turns}, run.xml.measured, _SHORT_TURN)
    costs = {"the yardstick: orjson and one lxml parse": least, "`extract`": ours, **costs}
    headings = (f"{ours.articles:,} XML articles", *COST_HEADINGS)
    yield table(headings, [(name, *cost.cells()) for name, cost in costs.items()])
    yield Target("`extract`, CPU an article", ours.ratio, "× yardstick", at_most=1.5)


def _formats(run: Run) -> Findings:
    costs = formats.costs_by_format(run.sample)
    if not costs:
        yield "The sample has no web pages or PDFs to hold against their yardsticks.\n"
        return
    rows = [(kind, f"{cost.articles:,}", *cost.cells()) for kind, cost in costs.items()]
    yield table(("format", "articles", *COST_HEADINGS), rows)
    for kind, cost in costs.items():
        yield Target(f"{kind.upper()}, CPU an article", cost.ratio, "× its yardstick", at_most=formats.TARGETS[kind])


def _sizes(run: Run) -> Findings:
    by_stage, by_size = breakdown(run.sample)
    yield table(("stage", *COST_HEADINGS), [(stage, *cost.cells()) for stage, cost in by_stage.items()])
    rows = [(*group, f"{cost.articles:,}", *cost.cells()) for group, cost in by_size.items()]
    yield table(("format", "event", "articles", *COST_HEADINGS), rows)


def _start(run: Run) -> Findings:
    size, timing = extract.cold_start(run.xml, run.folder)
    yield f"One file of {size / 1000:,.0f} KB from a cold start: {timing.wall:.2f} s, {timing.cpu:.2f} s of CPU.\n"
    yield Target("one file from a cold start", timing.wall, "s", at_most=1.5)


def _jobs(run: Run) -> Findings:
    whole, apart, separate = extract.speed_up(run.xml, 2, run.folder)
    yield (
        f"Two jobs against one: {whole:.2f} × for the whole command, {apart:.2f} × with start-up apart. "
        f"Two separate commands side by side: {separate:.2f} ×.\n"
    )
    yield Target("`extract --jobs 2`, start-up apart", apart, "× one job", at_least=1.7)


def _worker(run: Run) -> Findings:
    one, alone = run.worker_and_extract
    yield table(_BACKLOG_HEADINGS, [("`extract`", *alone.cells(), "-", "-"), _backlog_row("the worker", one)])
    against_extract = quotient(one.cost.seconds, alone.seconds)
    yield Target("the worker through Kafka, CPU an article", against_extract, "× `extract`", at_most=1.5)
    yield Target("a worker's peak memory", one.peak_megabytes, "MB", at_most=300)


def _latency(run: Run) -> Findings:
    one, _ = run.worker_and_extract
    # Full load is what a replica could read with a core to itself, which is more than it reads beside the broker.
    full_load = max(one.articles_a_second, quotient(one.cost.articles, one.cost.seconds))
    with run.deployed(1) as deployment:
        steady = at_rate(deployment, run.xml.measured, full_load / 2)
    row = (f"{full_load / 2:,.0f} articles a second", *steady.cost.cells(), *(f"{ms:.0f}" for ms in steady[1:]))
    yield table(("at half of full load", *COST_HEADINGS, "median ms", "p99 ms", "worst ms"), [row])
    yield Target("event to committed record at half load, p99", steady.p99_ms, "ms", at_most=500)


def _replicas(run: Run) -> Findings:
    with run.deployed(1) as lone, run.deployed(4) as group:
        one, four = Backlog(lone), Backlog(group)
        take_turns({one.cost: one.turn, four.cost: four.turn}, run.xml.measured, _LONG_TURN)
    yield table(_BACKLOG_HEADINGS, [_backlog_row("1 replica", one), _backlog_row("4 replicas", four)])
    against_one = quotient(four.cost.seconds, one.cost.seconds)
    yield Target("CPU an article at 4 replicas", against_one, "× 1 replica", at_least=0.8, at_most=1.2)


def _backlog_row(name: str, backlog: Backlog) -> tuple[str, ...]:
    return name, *backlog.cost.cells(), f"{backlog.articles_a_second:,.0f}", f"{backlog.peak_megabytes:.0f}"


# Those without Kafka come first, so that no broker runs beside them.
PARTS: dict[str, Callable[[Run], Findings]] = {
    "extract": _extract,
    "formats": _formats,
    "sizes": _sizes,
    "start": _start,
    "jobs": _jobs,
    "worker": _worker,
    "latency": _latency,
    "replicas": _replicas,
}
