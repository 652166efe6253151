"""A PostgreSQL server of the tests' own, on loopback."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from grantline.local.ports import LOOPBACK, free_port
from tests.support.names import unique
from tests.support.waiting import wait_for


def _programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    return Path(found).resolve().parent


class Postgres:
    def __init__(self, folder, settings):
        self._programs, self._folder, self.port = _programs(), folder, free_port()
        self._settings = {"listen_addresses": LOOPBACK, "unix_socket_directories": "", "port": self.port, **settings}
        self._as_user = []
        if os.geteuid() == 0:  # as which it refuses to run
            shutil.chown(folder, "nobody")
            self._as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "--pdeathsig=QUIT"]
        options = ["--username=grantline", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run(self._command("initdb", *options), check=True, capture_output=True, cwd=folder)

    def start(self):
        options = [f"--{name}={value}" for name, value in self._settings.items()]
        log = self._folder / "log"
        with log.open("ab") as output:
            command = self._command("postgres", *options)
            self._process = subprocess.Popen(command, stdout=output, stderr=output, cwd=self._folder)
        wait_for(self._answers, lambda: f"PostgreSQL, which says:\n{log.read_text()}")

    @property
    def pid(self):
        return self._process.pid

    def crash(self):
        """Every process quits at once with nothing saved, so the next start recovers from the log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def new_database(self):
        name = unique("ledger").replace("-", "_")
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://grantline@{LOOPBACK}:{self.port}/{name}"

    def _command(self, program, *options):
        return [*self._as_user, self._programs / program, "-D", self._folder / "data", *options]

    def _answers(self):
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
            return True


@contextlib.contextmanager
def running_postgres(fsync="off", **settings):
    # Not under pytest's own folder, which no other user may enter.
    with tempfile.TemporaryDirectory(prefix="grantline-postgres-") as folder:
        server = Postgres(Path(folder), {"fsync": fsync, **settings})
        server.start()
        try:
            yield server
        finally:
            server.crash()
