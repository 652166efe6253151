"""`python -m tests.bench ARTICLES`"""

import os
import platform
import sys
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

from grantline.errors import GrantlineError
from grantline.local.cluster import local_cluster
from grantline.local.processes import interrupt_on_termination
from grantline.version import is_compiled
from tests.bench.figures import TARGET_HEADINGS, Target, table
from tests.bench.parts import PARTS, Run
from tests.bench.sample import Sample, load_sample


@click.command()
@click.argument("articles", type=click.Path(exists=True, path_type=Path))
@click.option("--part", "parts", type=click.Choice(list(PARTS)), multiple=True, help="Run only this part; repeatable.")
@click.option("--sample", "limit", type=click.IntRange(1), default=2000, show_default=True, help="Articles to take.")
@click.option("--bootstrap", help="A broker to use in place of a local one. Topics named bench-* are left on it.")
def main(articles: Path, parts: tuple[str, ...], limit: int, bootstrap: str | None) -> None:
    """Measure Grantline on ARTICLES: a folder of articles, or a file of events."""
    if sys.platform != "linux":
        raise click.UsageError("the benchmark reads CPU time and memory from Linux's /proc")
    interrupt_on_termination()
    for name in [name for name in os.environ if name.startswith("GRANTLINE_")]:
        del os.environ[name]  # the figures are those of the default settings
    sample = load_sample(articles, limit)
    click.echo(_heading(sample))
    targets = []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grantline-bench-")))
        run = Run(sample, folder, cache(lambda: bootstrap or stack.enter_context(local_cluster(folder)).bootstrap))
        try:
            for finding in (each for name, part in PARTS.items() if name in (parts or PARTS) for each in part(run)):
                if isinstance(finding, Target):
                    targets.append(finding)
                else:
                    click.echo(finding)
        except GrantlineError as error:
            raise click.ClickException(str(error)) from error
    if targets:
        click.echo(table(TARGET_HEADINGS, map(Target.cells, targets)), nl=False)


def _heading(sample: Sample) -> str:
    kilobytes = sum(len(message.value) for message in sample.whole) / len(sample.whole) / 1000
    return (
        f"{len(sample.whole):,} articles, {kilobytes:,.0f} KB on average. Python {platform.python_version()}, "
        f"{'compiled' if is_compiled() else 'interpreted'}, "
        f"{os.cpu_count()} cores of {platform.machine()}, load average {os.getloadavg()[0]:.1f}.\n"
    )


main()
