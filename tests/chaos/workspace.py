"""The folder of a run."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from grantline.cli.display.progress import notice
from grantline.errors import GrantlineError
from grantline.local.processes import interrupt_on_termination
from tests.chaos.waiting import Failure


@contextmanager
def workspace() -> Iterator[Path]:
    """It holds the brokers' data and every log, and is kept unless the run ends well."""
    interrupt_on_termination()
    for name in [name for name in os.environ if name.startswith("GRANTLINE_")]:
        del os.environ[name]  # the replicas run on default settings, whatever the shell holds
    folder = Path(tempfile.mkdtemp(prefix="grantline-chaos-"))
    try:
        yield folder
        shutil.rmtree(folder)
    except (Failure, GrantlineError) as error:
        raise click.ClickException(str(error)) from error
    finally:
        if folder.exists():
            notice(f"The logs and the brokers' data are in {folder}")
