"""The parts of a run. Each yields its text and its targets, and a measurement that two need is made once."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench import extract, worker
from bench.deployment import Deployment, deployed
from bench.figures import COST_HEADINGS, Cost, Target, quotient, table
from bench.rivals import rivals
from bench.sample import Sample, only_xml
from bench.sizes import costs_by_size

Findings = Iterator[str | Target]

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
    def costs(self) -> dict[str, Cost]:
        return extract.costs(self.xml, rivals(message.value for message in self.xml.warm_up), self.folder)

    @cached_property
    def one_replica(self) -> worker.Backlog:
        return self.backlog(1)

    def backlog(self, replicas: int) -> worker.Backlog:
        with self.deployed(replicas) as deployment:
            return worker.under_backlog(deployment, self.xml.measured)

    def deployed(self, replicas: int) -> AbstractContextManager[Deployment]:
        return deployed(self.bootstrap(), replicas, self.xml.warm_up, self.folder)


def _extract(run: Run) -> Findings:
    cheapest_first = sorted(run.costs.items(), key=lambda item: item[1].seconds)
    headings = (f"{len(run.xml.measured):,} XML articles", *COST_HEADINGS)
    yield table(headings, [(name, *cost.cells()) for name, cost in cheapest_first])
    yield Target("`extract`, CPU an article", run.costs[extract.EXTRACT].ratio, "× yardstick", at_most=1.5)


def _sizes(run: Run) -> Findings:
    rows = [(*group, f"{cost.articles:,}", *cost.cells()) for group, cost in costs_by_size(run.sample).items()]
    yield table(("format", "event", "articles", *COST_HEADINGS), rows)


def _start(run: Run) -> Findings:
    size, timing = extract.cold_start(run.xml, run.folder)
    yield f"One file of {size / 1000:,.0f} KB from a cold start: {timing.wall:.2f} s, {timing.cpu:.2f} s of CPU.\n"
    yield Target("one file from a cold start", timing.wall, "s", at_most=1)


def _jobs(run: Run) -> Findings:
    whole, apart = extract.speed_up(run.xml, 2, run.folder)
    yield f"Two jobs against one: {whole:.2f} × for the whole command, {apart:.2f} × with start-up apart.\n"
    yield Target("`extract --jobs 2`, start-up apart", apart, "× one job", at_least=1.7)


def _worker(run: Run) -> Findings:
    one = run.one_replica
    yield table(_BACKLOG_HEADINGS, [_backlog_row("1 replica", one)])
    against_extract = quotient(one.cost.milliseconds, run.costs[extract.EXTRACT].milliseconds)
    yield Target("the worker through Kafka, CPU an article", against_extract, "× `extract`", at_most=1.5)
    yield Target("a worker's peak memory", one.peak_megabytes, "MB", at_most=250)


def _latency(run: Run) -> Findings:
    # Full load is what a replica could read with a core to itself, which is more than it reads beside the broker.
    full_load = max(run.one_replica.articles_a_second, quotient(1000, run.one_replica.cost.milliseconds))
    with run.deployed(1) as deployment:
        steady = worker.at_rate(deployment, run.xml.measured, full_load / 2)
    row = (f"{full_load / 2:,.0f} articles a second", *steady.cost.cells(), *(f"{ms:.0f}" for ms in steady[1:]))
    yield table(("at half of full load", *COST_HEADINGS, "median ms", "p99 ms", "worst ms"), [row])
    yield Target("event to committed record at half load, p99", steady.p99_ms, "ms", at_most=500)


def _replicas(run: Run) -> Findings:
    four = run.backlog(4)
    yield table(_BACKLOG_HEADINGS, [_backlog_row("4 replicas", four)])
    against_one = quotient(four.cost.milliseconds, run.one_replica.cost.milliseconds)
    yield Target("CPU an article at 4 replicas", against_one, "× 1 replica", at_least=0.8, at_most=1.2)


def _backlog_row(name: str, backlog: worker.Backlog) -> tuple[str, ...]:
    return name, *backlog.cost.cells(), f"{backlog.articles_a_second:,.0f}", f"{backlog.peak_megabytes:.0f}"


# Those without Kafka come first, so that no broker runs beside them.
PARTS: dict[str, Callable[[Run], Findings]] = {
    "extract": _extract,
    "sizes": _sizes,
    "start": _start,
    "jobs": _jobs,
    "worker": _worker,
    "latency": _latency,
    "replicas": _replicas,
}
