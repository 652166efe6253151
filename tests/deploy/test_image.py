"""The Dockerfile's own steps, run without Docker: its folders are moved into a temporary one."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grantline.grants.model import DEFAULT_MODEL
from grantline.local.ports import free_port
from grantline.stream.monitoring.endpoints import serve_endpoints
from grantline.stream.monitoring.health import Health
from grantline.stream.monitoring.metrics import Metrics
from grantline.version import is_compiled
from tests.deploy.product import dockerfile, parse
from tests.deploy.tools import ROOT, run

PREFIX = "/opt/grantline"
BUILD, FINAL = dockerfile()[0], dict(dockerfile()[1])


def compile_one_module_only(pyproject):
    """The other tests run on the whole compiled wheel, and building it again would take minutes."""
    one = 'modules = ["readers/headings.py"]\ninterpreted'
    changed, count = re.subn(r"(?ms)^modules = \[.*?^interpreted", one, pyproject.read_text())
    assert count == 1
    pyproject.write_text(changed)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """The environment in which the image's commands run."""
    source, prefix = tmp_path_factory.mktemp("src"), tmp_path_factory.mktemp("opt")
    in_context = [line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GRANTLINE_", "PYTHON"))}
    # Byte-compiling every module takes long and shows nothing. In pip's variables for --no-* options, 0 turns them on.
    building = environment | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "PIP_NO_COMPILE": "0"}
    for instruction, argument in BUILD:
        if instruction == "COPY":
            *names, destination = argument.split()
            assert set(names) <= set(in_context)
            for name in names:
                (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / destination)
        elif instruction == "RUN":
            compile_one_module_only(source / "pyproject.toml")
            run("sh", "-c", argument.replace(PREFIX, str(prefix)), cwd=source, env=building)
    shutil.rmtree(source)
    assert FINAL["COPY"] == f"--from=build {PREFIX} {PREFIX}"
    assert f"PATH={PREFIX}/bin:$PATH" in FINAL["ENV"]
    return environment | {"PATH": f"{prefix}/bin:{os.defpath}"}


def test_the_image_runs_the_worker_and_not_as_root(monkeypatch):
    assert json.loads(FINAL["ENTRYPOINT"]) == ["grantline"]
    assert parse(json.loads(FINAL["CMD"]), {}, monkeypatch)["metrics_port"] == int(FINAL["EXPOSE"])
    assert int(FINAL["USER"].split(":")[0]) > 0


def test_the_installed_commands_need_nothing_from_the_checkout(image, tmp_path):
    (tmp_path / "article.txt").write_text("This work was supported by NIH grant R01GM123456.")
    record = json.loads(run("grantline", "extract", "article.txt", cwd=tmp_path, env=image))
    assert [grant["number"] for grant in record["grants"]] == ["R01GM123456"]
    assert "dead-letters" in run("grantline", "--help", cwd=tmp_path, env=image)  # which imports every command


@pytest.mark.skipif(not is_compiled() and os.environ.get("CI") != "true", reason="needs a C compiler")
def test_the_image_holds_the_compiled_modules(image, tmp_path):
    where = run("python", "-c", "import grantline.readers.headings as it; print(it.__file__)", cwd=tmp_path, env=image)
    assert where.endswith(".so\n")


def test_seeding_fills_an_empty_folder_and_spares_a_published_model(image, tmp_path):
    model = tmp_path / "grants.model"
    run("seed-model", env=image | {"GRANTLINE_MODEL": str(model)})
    assert model.read_bytes() == DEFAULT_MODEL.read_bytes()
    assert model.stat().st_mode & 0o004  # the workers run as another user
    model.write_bytes(b"the operator's")
    run("seed-model", env=image | {"GRANTLINE_MODEL": str(model)})
    assert model.read_bytes() == b"the operator's"


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    time = monotonic


def test_the_health_check_fails_for_a_stalled_worker():
    _python, *arguments = json.loads(FINAL["HEALTHCHECK"].partition("CMD")[2])
    port, clock, metrics = free_port(), Clock(), Metrics()

    def check():
        return subprocess.run([sys.executable, *arguments], env=os.environ | {"GRANTLINE_METRICS_PORT": str(port)})

    with serve_endpoints("127.0.0.1", port, metrics, Health(metrics, clock).pages):
        assert check().returncode == 0
        clock.now += 3600
        assert check().returncode == 1
