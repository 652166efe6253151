"""The compiled modules and their source are one program."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from grantline import compiled

ROOT = Path(__file__).parents[1]
SAMPLES = compiled.PACKAGE / "local/samples"
WHERE = "from grantline.grants import finder; print(finder.__file__, finder.MAX_GRANTS)"


def python(*arguments, cwd=None, **variables):
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"GRANTLINE_INTERPRETED": "0"} | variables
    return subprocess.run(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.fixture
def is_compiled():
    if not compiled.is_current():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs a C compiler, and then `make test`")


def test_the_source_gives_the_records_of_the_compiled_modules(is_compiled):
    assert EXTENSION_SUFFIXES[0] in python("-c", WHERE)
    assert "finder.py " in python("-c", WHERE, GRANTLINE_INTERPRETED="1")
    records = python("-m", "grantline", "extract", SAMPLES)
    assert sum(len(json.loads(line)["grants"]) for line in records.splitlines()) > 3
    assert python("-m", "grantline", "extract", SAMPLES, GRANTLINE_INTERPRETED="1") == records


def test_an_edit_is_not_hidden_by_the_compiled_module(is_compiled, tmp_path):
    shutil.copytree(compiled.PACKAGE, tmp_path / "grantline")
    assert python("-c", WHERE, cwd=tmp_path) == f"{tmp_path}/grantline/grants/finder{EXTENSION_SUFFIXES[0]} 2000\n"
    with (tmp_path / "grantline/grants/finder.py").open("a") as source:
        source.write("MAX_GRANTS = 7\n")
    assert python("-c", WHERE, cwd=tmp_path) == f"{tmp_path}/grantline/grants/finder.py 7\n"


def test_without_a_c_compiler_the_wheel_holds_the_source_alone(tmp_path):
    python("-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}", cwd=ROOT, CC="no-such-compiler")
    [wheel] = tmp_path.glob("*-py3-none-any.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path)
    assert not list(tmp_path.rglob("*.so*"))
    assert python("-c", WHERE, cwd=tmp_path) == f"{tmp_path}/grantline/grants/finder.py 2000\n"
