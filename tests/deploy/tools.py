"""The outside programs of these tests. A laptop may lack them; CI may not."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_INSTALLED = Path(os.environ.get("GRANTLINE_TEST_TOOLS") or _CACHE / "grantline/test-tools") / "bin"
_PACKAGES = {"promtool": "Prometheus", "keda-python": "KEDA's schema (cloudcoil.models.keda)"}


def find(program):
    if path := shutil.which(program, path=_INSTALLED) or shutil.which(program):
        return path
    complaint = f"needs {_PACKAGES.get(program, program)}: put `{program}` on PATH or, on Debian, run .ci/install-tools"
    if os.environ.get("CI") == "true":
        pytest.fail(complaint)
    pytest.skip(complaint)


def run(*command, **options):
    """The output of a command that has to succeed."""
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{command} exited with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done.stdout
