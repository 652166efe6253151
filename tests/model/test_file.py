import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import grantline
from grantline.article import Article, Block, Zone
from grantline.cli.main import main
from grantline.errors import ModelError
from grantline.grants.awards.features import award_features
from grantline.grants.finder import Finder
from grantline.grants.model import DEFAULT_MODEL, GrantModel
from grantline.grants.numbers.finding import Method
from grantline.model.file import pack, read_model_file, unpack

PACKED = pack("grants", 1, {"table": np.arange(3), "words": ["a"]}, {"t": 1}, {"f1": 0.5})
SAMPLE = Path(__file__).parents[1] / "samples/v1/grants.model"


def rezipped(name, data):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(PACKED)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            new.writestr(member, data if member == name else old.read(member))
    return changed.getvalue()


def test_a_file_gives_back_what_was_packed_and_its_version_follows_its_content():
    file = unpack(PACKED)
    assert (file.parts["table"].tolist(), file.parts["words"], file.training, file.scores) == (
        [0, 1, 2],
        ["a"],
        {"t": 1},
        {"f1": 0.5},
    )
    assert unpack(pack("grants", 1, file.parts, file.training, file.scores)).version == file.version
    assert unpack(pack("grants", 1, file.parts | {"words": ["b"]}, file.training, file.scores)).version != file.version


@pytest.mark.parametrize(
    ("packed", "cause"),
    [
        (b"", "truncated, damaged or not"),
        (PACKED[:-30], "truncated, damaged or not"),
        (rezipped("words.json", '["b"]'), "does not match its checksum"),
        (rezipped("manifest.json", '{"format_version": 2}'), "upgrade Grantline"),
        (pack("grants", 99, {}, {}, {}), "version 99 of the grants features"),
        (pack("triage", 1, {}, {}, {}), "this is a triage model"),
        (PACKED, "parts do not fit together"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_serve_says_why(packed, cause):
    with pytest.raises(ModelError, match=cause):
        GrantModel(unpack(packed))


def test_no_flipped_byte_gives_other_content():
    for index in range(len(PACKED)):
        damaged = bytearray(PACKED)
        damaged[index] ^= 0xFF
        try:
            version = unpack(bytes(damaged)).version
        except ModelError:
            continue
        assert version == unpack(PACKED).version  # the byte was one of the zip's own, such as a date


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_stored_model_still_serves(version):
    record = grantline.Extractor(SAMPLE.parents[1] / version / SAMPLE.name).extract(
        "This work was supported by the Marrow Foundation (grant MF-44712)."
    )
    assert [(grant["number"], grant["funder"]["name"]) for grant in record["grants"]] == [
        ("MF-44712", "Marrow Foundation")
    ]


def test_publish_replaces_the_file_only_with_a_sound_model(tmp_path):
    served, broken = tmp_path / "served.model", tmp_path / "broken.model"
    broken.write_bytes(PACKED)
    assert CliRunner().invoke(main, ["model", "publish", str(DEFAULT_MODEL), str(served)]).exit_code == 0
    refused = CliRunner().invoke(main, ["model", "publish", str(broken), str(served)])
    assert refused.exit_code == 2 and "broken.model was not published" in refused.stderr
    assert served.read_bytes() == DEFAULT_MODEL.read_bytes()
    assert sorted(tmp_path.iterdir()) == [broken, served]


def test_info_describes_the_model_that_ships():
    described = json.loads(CliRunner().invoke(main, ["model", "info"]).stdout)
    assert described["version"] == read_model_file(DEFAULT_MODEL).version
    assert described["training"]["calibrated"] is True
    assert not [name for name in described["training"]["sources"] if not name.startswith(("train-", "registry"))]


@pytest.mark.parametrize("line", SAMPLE.with_name("grants-model-results.jsonl").read_text().splitlines())
def test_a_stored_model_finds_what_it_found(line):
    expected = json.loads(line)
    record = grantline.Extractor(SAMPLE).extract(expected["text"])
    by_number = {grant["number"]: grant for grant in record["grants"]}
    for stored in expected["grants"]:
        found = by_number.pop(stored["number"])
        for field in ("number", "canonical", "nih", "evidence"):
            assert found[field] == stored[field]
        # The registry that ships knows more funders than the model did, so it may add an id, and changes none.
        assert (found["funder"] or {}).get("as_written") == (stored["funder"] or {}).get("as_written")
        if (stored["funder"] or {}).get("fundref"):
            assert found["funder"]["fundref"] == stored["funder"]["fundref"]
        assert found["confidence"] >= stored["confidence"] - 0.05
    assert all(further["status"] == "review" for further in by_number.values())
    # Its credits are found by the packaged model, which finds more.
    assert {each["as_written"] for each in expected["funders"]} <= {each["as_written"] for each in record["funders"]}


def test_migration_names_the_weights_of_confidence_in_their_old_order():
    stored = read_model_file(SAMPLE)
    weights = [index / 100 for index in range(19)]
    calibration = {"weights": weights, "bias": -0.5, "threshold": 0.8}
    parts = stored.parts | {"calibration": {"trees": calibration, "bayes": calibration}}
    model = GrantModel(unpack(pack("grants", 1, parts, {}, {})))
    migrated = model.calibrations[Method.TREES]
    assert (migrated.bias, migrated.threshold) == (-0.5, 0.8)
    assert [migrated.weights[name] for name in ("number_and_link", "has_id", "tags_disagree")] == [0, 0.07, 0.18]
    [award] = Finder(model.stages, model.stages.knowledge_base, Method.TREES).awards(
        Article("text", [Block("This work was supported by the Marrow Foundation (grant MF-44712).", Zone.FUNDING)])
    )
    assert list(award_features(award))[:19] == list(migrated.weights)[:19]
    assert set(migrated.weights) <= set(award_features(award))
