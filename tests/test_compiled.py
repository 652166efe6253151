"""The compiled modules and their source are one program."""

import copy
import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import grantline
from grantline.version import is_compiled

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "worker/grantline/local/samples"
IS_COMPILED = "from grantline.version import is_compiled; print(is_compiled())"


def python(*arguments, cwd=None, **variables):
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | variables
    return subprocess.run(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_source_gives_the_records_of_the_wheel():
    if not is_compiled():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs a C compiler, and then `make test`")
    assert python("-c", IS_COMPILED, cwd=ROOT / "worker") == "False\n"
    records = python("-m", "grantline", "extract", SAMPLES)
    assert sum(len(json.loads(line)["grants"]) for line in records.splitlines()) > 3
    assert python("-m", "grantline", "extract", SAMPLES, cwd=ROOT / "worker") == records


def test_without_a_c_compiler_the_wheel_holds_the_source_alone(tmp_path):
    python("-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}", cwd=ROOT, CC="no-such-compiler")
    [wheel] = tmp_path.glob("*-py3-none-any.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path)
    assert not list(tmp_path.rglob("*.so"))
    assert not (tmp_path / "grantline/training/labels").exists()
    assert (tmp_path / "grantline/schemas/grant-record.schema.json").is_file()
    assert python("-c", IS_COMPILED, cwd=tmp_path) == "False\n"
    assert python("-m", "grantline", "extract", SAMPLES, cwd=tmp_path) == python("-m", "grantline", "extract", SAMPLES)


def test_a_pickled_extractor_works_in_a_process_with_other_hashes(tmp_path):
    (tmp_path / "funders.json").write_text('[{"name": "Quillwort Trust", "ror": "0abcdef12", "country": 840}]')
    text = "Funded by the Quillwort Trust (QT-44712) and NIH grant R01GM144712."
    extractor = grantline.Extractor(funders=tmp_path / "funders.json")
    record = extractor.extract(text)
    assert [grant["funder"]["ror"] is None for grant in record["grants"]] == [False, False]
    (tmp_path / "pickled").write_bytes(pickle.dumps(copy.deepcopy(extractor)))
    again = f"import json, pickle; print(json.dumps(pickle.load(open('pickled', 'rb')).extract({text!r})))"
    assert json.loads(python("-c", again, cwd=tmp_path, PYTHONHASHSEED="1")) == record
