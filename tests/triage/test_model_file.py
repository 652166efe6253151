import copy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from grantline.errors import ModelError
from grantline.model.file import pack, read_model_file, unpack
from grantline.triage.features import FEATURE_VERSION
from grantline.triage.model import TriageModel

SAMPLES = Path(__file__).parents[1] / "samples" / "v1"
SVM = read_model_file(SAMPLES / "triage-combined.model")


@pytest.mark.parametrize(("method", "score"), [("joint", 3.6565), ("combined", 1.1807)])
def test_a_released_model_scores_as_it_did(method, score):
    model = TriageModel(read_model_file(SAMPLES / f"triage-{method}.model"))
    decision = model.decide("A study of sarcomas", "We measured T68P levels at E12. Sleep changes.", ["Mice"])
    assert decision["Tumor"]["score"] == pytest.approx(score, abs=2e-4)


DAMAGE = {
    "no settings": lambda parts: parts.pop("settings"),
    "no array": lambda parts: parts.pop("0-duals"),
    "unknown method": lambda parts: parts["settings"].update(method="forest"),
    "no category": lambda parts: parts["categories"].clear(),
    "a feature too few": lambda parts: parts["features"].pop(),
    "a feature twice": lambda parts: parts["features"].__setitem__(0, parts["features"][1]),
    "a dictionary as a list": lambda parts: parts["dictionaries"].append(["sarcoma"]),
    "a concept as a number": lambda parts: parts["dictionaries"].append({"sarcoma": 1}),
    "rules as text": lambda parts: parts["categories"][0]["rules"].update(positive="sarcoma"),
    "no utility": lambda parts: parts["categories"][0].update(utility=0),
    "no bias": lambda parts: parts["categories"][0]["scorer"].update(bias=None),
    "negative gamma": lambda parts: parts["categories"][0]["scorer"].update(gamma=-1),
    "an array as a list": lambda parts: parts.update({"0-duals": [1.0]}),
    "not a number": lambda parts: parts["0-values"].fill(np.nan),
    "a vector out of range": lambda parts: parts["0-vectors"].fill(10**6),
    "offsets out of order": lambda parts: parts["0-starts"].__setitem__(1, 10**6),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_inconsistent_parts_are_refused_at_load(damage):
    parts = copy.deepcopy(SVM.parts)
    DAMAGE[damage](parts)
    with pytest.raises(ModelError, match="inconsistent"):
        TriageModel(unpack(pack("triage", FEATURE_VERSION, parts, {}, {})))


@pytest.mark.parametrize(("kind", "version"), [("grants", FEATURE_VERSION), ("triage", FEATURE_VERSION + 1)])
def test_another_kind_or_version_is_refused(kind, version):
    with pytest.raises(ModelError, match="need"):
        TriageModel(unpack(pack(kind, version, SVM.parts, {}, {})))


def test_only_training_needs_scikit_learn(tmp_path):
    def run(*arguments):
        script = "import sys; sys.modules.update(sklearn=None, scipy=None); import grantline.cli.main as m; m.main()"
        return subprocess.run([sys.executable, "-c", script, "triage", *arguments], capture_output=True, text=True)

    (tmp_path / "set").write_text('{"article_id": "a", "title": "Sarcoma in mice", "categories": ["Tumor"]}')
    assert run("evaluate", tmp_path / "set", "--model", SAMPLES / "triage-combined.model").returncode == 0
    refused = run("train", tmp_path / "set", "--out", tmp_path / "model")
    assert refused.returncode == 2
    assert "grantline[train]" in refused.stderr
