"""`python -m tests.chaos`"""

import math
import random
import sys
from pathlib import Path

import click

from grantline.cli.display.progress import notice
from grantline.local.jars import KAFKA_VERSION
from tests.chaos import faults, report
from tests.chaos.options import kafka_version
from tests.chaos.stage import Stage, run_stage
from tests.chaos.workspace import workspace


@click.command(context_settings={"show_default": True})
@click.option("--seed", type=int, default=1, help="Decides the events, the faults and their order.")
@click.option("--events", type=click.IntRange(1, 800_000), default=100_000, help="Feed at least this many.")
@click.option("--faults", "count", type=click.IntRange(1), default=50, help="Strike this many times.")
@click.option(
    "--nodes",
    type=click.Choice(list(faults.FOR_CLUSTER_SIZE)),
    multiple=True,
    default=list(faults.FOR_CLUSTER_SIZE),
    help="The sizes of the clusters, which share the events and the faults.",
)
@click.option("--only", type=click.Choice(faults.NAMES), multiple=True, help="Use only these kinds of fault.")
@click.option("--kafka", type=kafka_version, metavar="VERSION", default=KAFKA_VERSION, help="The brokers' release.")
@click.option("--short-timeouts", is_flag=True, help="Quicker, but recovery times no longer show the defaults'.")
@click.option("--without-transactions", is_flag=True, help="Run a broken worker, to see the checker catch it.")
@click.option(
    "--upgrade-from",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="PYTHON",
    help="In place of faults, replace --faults replicas of the release that is installed there, one by one.",
)
def main(
    seed: int,
    events: int,
    count: int,
    nodes: tuple[int, ...],
    only: tuple[str, ...],
    kafka: str,
    short_timeouts: bool,
    without_transactions: bool,
    upgrade_from: Path | None,
) -> None:
    """Feed events to replicas of the worker while they and their brokers fail, then account for every event."""
    chance = random.Random(seed)
    sizes = [size for size in dict.fromkeys(nodes) if faults.kinds(size, only)][:count]
    if not sizes:
        raise click.UsageError("none of these faults applies to a cluster of this size; see --nodes")
    module = "tests.chaos.without_transactions" if without_transactions else "grantline"
    with workspace() as folder:
        results = []
        for size in sizes:
            notice(f"Seed {seed}, on a cluster of {size} with Kafka {kafka}")
            kinds = [faults.upgrade] if upgrade_from else faults.kinds(size, only)
            plan = faults.plan(kinds, _share(count, size, sizes), chance)
            share = _share(events, size, sizes)
            place = folder / f"cluster-of-{size}"
            stage = Stage(f"{seed}/{size}", size, share, plan, place, short_timeouts, module, kafka, upgrade_from)
            results.append(run_stage(stage))
        problems = list(report.problems(results))
        click.echo("\n".join([*report.lines(results), "", *problems, "FAILED" if problems else "PASSED"]))
        if problems:
            sys.exit(1)


def _share(total: int, size: int, sizes: list[int]) -> int:
    """Of two clusters the larger gets a third, since each of its faults takes much longer."""
    if len(sizes) == 1:
        return total
    third = math.ceil(total / 3)
    return third if size == max(sizes) else total - third


main()
