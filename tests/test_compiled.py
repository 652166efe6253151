"""The compiled modules and their source are one program."""

import copy
import json
import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

import grantline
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


def test_the_source_is_chosen_however_the_path_is_spelt(is_compiled):
    roundabout = f"import sys; sys.path.insert(0, './worker'); {WHERE}"
    assert "finder.py " in python("-c", roundabout, cwd=ROOT, GRANTLINE_INTERPRETED="1")


def test_the_package_imports_from_a_zip(tmp_path):
    archive = shutil.make_archive(tmp_path / "packed", "zip", compiled.PACKAGE.parent, "grantline")
    assert python("-c", WHERE, PYTHONPATH=archive) == f"{archive}/grantline/grants/finder.py 2000\n"


def test_a_pickled_extractor_works_in_a_process_with_other_hashes(tmp_path):
    (tmp_path / "funders.json").write_text('[{"name": "Quillwort Trust", "ror": "0abcdef12", "country": 840}]')
    text = "Funded by the Quillwort Trust (QT-44712) and NIH grant R01GM144712."
    extractor = grantline.Extractor(funders=tmp_path / "funders.json")
    record = extractor.extract(text)
    assert [grant["funder"]["ror"] is None for grant in record["grants"]] == [False, False]
    (tmp_path / "pickled").write_bytes(pickle.dumps(copy.deepcopy(extractor)))
    again = f"import json, pickle; print(json.dumps(pickle.load(open('pickled', 'rb')).extract({text!r})))"
    assert json.loads(python("-c", again, cwd=tmp_path, PYTHONHASHSEED="1")) == record
