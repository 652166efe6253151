"""The replicas of the worker, and their topics."""

import itertools
import random
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from prometheus_client.parser import text_string_to_metric_families

from grantline.local.replica import Replica
from grantline.local.web import http_get
from tests.chaos import log, waiting
from tests.chaos.admin import Admin
from tests.chaos.waiting import Failure

T = TypeVar("T")


def grantline(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "grantline", *arguments]


def grantline_in(python: Path) -> list[str]:
    return [str(python), "-I", "-m", "grantline"]  # isolated, so that it cannot import this checkout


class Fleet:
    def __init__(
        self, bootstrap: str, model: Path, logs: Path, options: Sequence[str] = (), module: str = "grantline"
    ) -> None:
        self._where = f"--bootstrap={bootstrap}"
        self.create_topics()
        self.admin = Admin(bootstrap)
        self.replicas: dict[str, Replica] = {}  # by a name that is also the client id and the transactional id
        self._options = [self._where, *options]
        self._model, self._logs, self._module = model, logs, module
        self._names = (f"replica-{number}" for number in itertools.count(1))

    def create_topics(self) -> None:
        command = grantline("topics", self._where, f"--partitions={log.PARTITIONS}")
        subprocess.run(command, check=True, stdout=subprocess.PIPE)

    def standing_records(self) -> list[bytes]:
        """As a user would ask for them."""
        command = grantline("tail", self._where, "--latest", "--to=json")
        return subprocess.run(command, check=True, capture_output=True).stdout.splitlines()

    def add(self, earlier_release: Path | None = None) -> None:
        """`earlier_release` is the Python in which one is installed. It serves the model that it came with."""
        name = next(self._names)
        if earlier_release:
            program, model = grantline_in(earlier_release), []
        else:
            program, model = [sys.executable, "-m", self._module], [f"--model={self._model}"]
        options = [*self._options, *model, f"--transactional-id={name}", f"--kafka-setting=client_id={name}"]
        self.replicas[name] = Replica(options, self._logs / f"{name}.log", program=program)

    def kill(self, name: str) -> None:
        process = self.replicas.pop(name).process
        process.kill()
        process.wait()

    def stop(self, names: Sequence[str]) -> None:
        for name in names:
            self.replicas[name].process.terminate()
        for name in names:
            process = self.replicas[name].process
            with suppress(subprocess.TimeoutExpired):
                process.wait(waiting.PATIENCE_SECONDS)
            self.kill(name)
            if status := process.returncode:
                raise Failure(f"{name} answered SIGTERM with the exit status {status}")

    def scale(self, size: int, chance: random.Random) -> None:
        names = list(self.replicas)
        self.stop(chance.sample(names, max(len(names) - size, 0)))
        for _ in range(size - len(names)):
            self.add()
        self.settle()

    def settle(self) -> dict[str, set[int]]:
        """Waits until the group holds just the live replicas, and returns their partitions."""

        def settled() -> dict[str, set[int]] | None:
            members = self.admin.members()
            return members if members and members.keys() == self.replicas.keys() else None

        return self.wait_for(settled, "the group to settle", pause=0.5)

    def wait_for(self, condition: Callable[[], T | None], what: str, pause: float = 0.1) -> T:
        """No fault here gives a replica cause to exit, so one that does fails the run."""

        def checked() -> T | None:
            for name, replica in self.replicas.items():
                if (status := replica.process.poll()) is not None:
                    raise Failure(f"{name} ended by itself, with the exit status {status}")
            return condition()

        return waiting.wait_for(checked, what, pause)

    def readings(self, metric: str, **labels: str) -> list[float]:
        """For each replica, the sum of the metric's series that have these labels."""
        pages = (http_get(replica.port, "/metrics")[1] for replica in self.replicas.values())
        return [
            sum(
                sample.value
                for family in text_string_to_metric_families(page)
                for sample in family.samples
                if sample.name == metric and labels.items() <= sample.labels.items()
            )
            for page in pages
        ]

    def all_refuse_the_model(self) -> bool:
        return all(self.readings("grantline_model_reload_failed", role="grants"))

    def all_serve(self, version: str) -> bool:
        failed = self.readings("grantline_model_reload_failed", role="grants")
        return all(self.readings("grantline_model_info", role="grants", model=version)) and not any(failed)

    def close(self) -> None:
        for name in list(self.replicas):
            self.kill(name)
