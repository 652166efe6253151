import json

import pytest
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.model.file import read_model_file
from grantline.triage.model import TriageModel
from tests.triage.corpus import TUMOURS, write_set


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_set(tmp_path / "train.jsonl")
    write_set(tmp_path / "test.jsonl", 40, seed=1)
    (tmp_path / "tumor.tsv").write_text("\n".join(["name", *TUMOURS]))
    return tmp_path


def run(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(line):
    return [json.loads(row) for row in run(line).stdout.splitlines()]


def test_a_trained_model_triages_in_extract(folder):
    run("triage train train.jsonl --out model")
    file = read_model_file(folder / "model")
    assert (file.training["method"], file.training["categories"]["Tumor"]["utility"]) == ("joint", 3)
    (folder / "new.jsonl").write_text('{"article_id": "n", "title": "A study of Sarcomas and Lymphomas"}')
    [record] = rows("extract --events new.jsonl --triage-model model")
    assert record["triage_model"] == file.version
    assert record["triage"]["Tumor"]["selected"]
    assert "Sarcomas" in record["triage"]["Tumor"]["concepts"]


def test_evaluate_prints_every_method_and_select_all():
    heading, *lines = run(
        "triage evaluate train.jsonl test.jsonl --dictionary tumor.tsv --utility Tumor=6"
    ).stdout.splitlines()
    assert heading.split()[3:7] == ["Pr.", "Rec.", "F-score", "Utility"]
    assert [line.split()[2] for line in lines] == ["joint", "svm", "rules", "combined", "bayes", "select"]
    assert lines[-1].split()[4:8] == ["0.250", "1.000", "0.400", "0.500"]
    assert (heading.split()[-1], lines[-1].split()[-1]) == ("WSS@95", "-0.050")
    assert float(lines[0].split()[-1]) > 0


def test_a_saved_model_measures_as_it_did_in_evaluate():
    run("triage train train.jsonl --out model --method svm --dictionary tumor.tsv")
    direct = rows("triage evaluate train.jsonl test.jsonl --method svm --dictionary tumor.tsv --json")
    assert rows("triage evaluate test.jsonl --model model --json") == direct


def test_words_stand_in_when_there_are_no_concepts(folder):
    write_set(folder / "train.jsonl", mesh=[])
    result = run("triage evaluate train.jsonl --method rules --json")
    assert result.stderr.count("words stand in") == 1
    assert json.loads(result.stdout.splitlines()[0])["utility"] > 0.6


def test_the_profile_builds_without_labels_and_trains_with_them(folder):
    said = run("triage build --profile mgi --dictionary tumor.tsv --out model").stderr
    assert "Tumor is unvalidated" in said
    assert "--dictionary go=FILE" in said
    said = run("triage train train.jsonl --profile mgi --dictionary tumor.tsv --out model").stderr
    assert "Allele is unvalidated" in said
    assert "Tumor: 20 positive of 80, u = 231" in said
    assert TriageModel(read_model_file(folder / "model")).decide("Knockout mice", "")["Allele"]["selected"]


def test_a_set_may_hold_whole_articles(folder):
    bodies = ["A sarcoma grew.", "The heart beat."] * 6
    events = (
        {"article_id": str(n), "content": body, "format": "text", "categories": ["Tumor"][n % 2 :]}
        for n, body in enumerate(bodies)
    )
    (folder / "whole.jsonl").write_text("\n".join(map(json.dumps, events)))
    assert rows("triage evaluate whole.jsonl --full-text --method joint --json")[0]["utility"] == 1
    assert "--full-text" in run("triage train whole.jsonl --out model", status=2).stderr


def test_drift_compares_all_features_and_each_categorys(folder):
    write_set(folder / "later.jsonl", mesh=["Rats"])
    everything, tumor = rows("triage drift train.jsonl later.jsonl --dictionary tumor.tsv --chi-square 4 --json")
    assert (everything["earlier"], everything["later"], everything["jaccard"]) == (6, 5, 0.5714)
    assert (tumor["category"], tumor["dice"]) == ("Tumor", 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train missing.jsonl --out model", "missing.jsonl: cannot be read"),
        ("train train.jsonl --out nowhere/model", "cannot write"),
        ("train train.jsonl --out model --utility Tumor=0", "number above zero"),
        ("train train.jsonl --out model --utility 5", "such as Tumor=231"),
        ("train train.jsonl --out model --utility Tumour=5", "there is no category 'Tumour'; there are: Tumor"),
        ("train train.jsonl --out model --require Zebrafish", "0 positive and 0 negative articles that hold Zebrafish"),
        ("train train.jsonl --out model --dictionary missing.obo", "cannot read the dictionary missing.obo"),
        ("train train.jsonl --out model --profile mgl", "built in: mgi"),
        ("train train.jsonl --out model --feedback missing.jsonl", "missing.jsonl: cannot be read"),
        ("train train.jsonl --out model --feedback test.jsonl", "test.jsonl:1"),
        ("train train.jsonl --out model --feedback test.jsonl --full-text", "no article's body"),
        ("build --out model", "--profile"),
        ("evaluate train.jsonl test.jsonl --model model", "on one SET"),
    ],
)
def test_wrong_usage_names_the_cause(folder, line, cause):
    assert cause in run(f"triage {line}", status=2).stderr
    assert not (folder / "model").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"count": 0}, "holds no article"),
        ({"count": 8}, "2 positive and 6 negative"),
        ({"categories": None}, 'train.jsonl:1: "categories" must be a list'),
        ({"categories": "Tumor"}, 'train.jsonl:1: "categories" must be a list'),
        ({"categories": []}, "no article has a category"),
        ({"categories": ["Tumor"]}, "80 positive and 0 negative"),
        ({"title": 5}, "train.jsonl:1"),
    ],
)
def test_a_bad_set_names_the_cause(folder, change, cause):
    write_set(folder / "train.jsonl", **change)
    assert cause in run("triage train train.jsonl --out model", status=2).stderr
