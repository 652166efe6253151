"""`python -m tests.chaos.parity EVENTS`: Kafka and two replicas must give the very bytes that `extract` gives."""

import random
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import click

from grantline.events import Event, encode_event
from grantline.local.cluster import local_cluster
from grantline.sources import read_events
from tests.chaos import log
from tests.chaos.fleet import Fleet, grantline
from tests.chaos.models import WatchedModel
from tests.chaos.workspace import workspace


class Comparison:
    def __init__(self, bootstrap: str, fleet: Fleet, model: WatchedModel, events: list[bytes]) -> None:
        self._bootstrap, self._fleet, self._model, self._events = bootstrap, fleet, model, events
        self._expected: Counter[bytes] = Counter()
        self._sent = 0

    def with_a_corrupt_model(self) -> bool:
        """The file goes bad with one half under way, and the other half follows once both replicas have refused it."""
        self._extract()
        half = len(self._events) // 2
        self._submit(self._events[:half])
        self._model.corrupt(random.Random(0))
        self._fleet.wait_for(self._fleet.all_refuse_the_model, "the corrupt model to be refused")
        self._submit(self._events[half:])
        return self._compare("corrupt model swapped in")

    def with_a_new_model(self) -> bool:
        version = self._model.publish_new()
        self._extract()
        self._fleet.wait_for(lambda: self._fleet.all_serve(version), "the new model to be loaded")
        self._submit(self._events)
        return self._compare("then a good one, all sent again")

    def _extract(self) -> None:
        command = grantline("extract", "--events=-", "--to=json", f"--model={self._model.path}")
        result = subprocess.run(command, input=b"\n".join(self._events), stdout=subprocess.PIPE, check=False)
        self._expected.update(result.stdout.splitlines())  # it exits with 1 over an article that it refuses

    def _submit(self, events: list[bytes]) -> None:
        command = grantline("submit", "--events=-", f"--bootstrap={self._bootstrap}")
        subprocess.run(command, input=b"\n".join(events), check=True)
        self._sent += len(events)

    def _compare(self, title: str) -> bool:
        self._fleet.wait_for(self._fleet.admin.is_drained, "the last events", pause=0.5)
        outputs = list(log.read_to_end(self._bootstrap, log.OUTPUTS, committed=True))
        records = Counter(entry.value for entry in outputs if entry.value and entry.topic != log.DEAD_LETTERS)
        shares = self._fleet.readings("grantline_articles_total")
        click.echo(
            f"{title}: {self._sent} events so far, {(records & self._expected).total()} of extract's "
            f"{self._expected.total()} records matched byte for byte, {(records - self._expected).total()} others, "
            f"{len(outputs) - records.total()} dead letters or tombstones; "
            f"the replicas did {' and '.join(f'{share:.0f}' for share in shares)}"
        )
        return bool(records) and records == self._expected and len(outputs) == self._sent


@click.command()
@click.argument("events", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(events: Path) -> None:
    """Send a file of EVENTS through a local broker and two replicas, swap their model, and compare with `extract`."""
    lines = []
    for origin, event in read_events(events):
        if not isinstance(event, Event):
            raise click.UsageError(f"{origin} cannot be sent: {event}")
        lines.append(encode_event(event))
    with workspace() as folder, ExitStack() as stack:
        bootstrap = stack.enter_context(local_cluster(folder)).bootstrap
        model = WatchedModel(folder / "grants.model")
        fleet = stack.enter_context(closing(Fleet(bootstrap, model.path, folder)))
        fleet.scale(2, random.Random(0))
        comparison = Comparison(bootstrap, fleet, model, lines)
        passed = comparison.with_a_corrupt_model() and comparison.with_a_new_model()
        click.echo("PASSED" if passed else "FAILED")
        if not passed:
            sys.exit(1)


main()
