import json

import pytest
from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

import grantline
from grantline.cli.main import main
from grantline.model.file import read_model_file
from tests.training.corpus import article, statements, write_labelled

UNSEEN = "This work was supported by the Halden Trust (grant HT-44712). We thank the Quill Institute for strain K4471."


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def train(folder, *arguments):
    model = folder / "trained.model"
    done = run("train", *arguments, "--out", model)
    assert done.exit_code == 0, done.stderr
    return model


def found(model, text=UNSEEN):
    grants = grantline.Extractor(model).extract(article(text))["grants"]
    return [(grant["number"], grant["funder"] and grant["funder"]["name"]) for grant in grants]


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return write_labelled(tmp_path_factory.mktemp("corpus") / "labelled.jsonl", 150)


def test_learns_from_labelled_json_lines_the_same_way_each_time(tmp_path, labelled):
    model = train(tmp_path, labelled)
    first = model.read_bytes()
    assert found(model) == [("HT-44712", "Halden Trust")]
    assert train(tmp_path, labelled).read_bytes() == first


def test_a_model_that_could_not_be_calibrated_accepts_nothing(tmp_path, labelled):
    done = run("train", labelled, "--out", tmp_path / "small.model")
    assert "marks every grant `review`" in done.stderr
    assert grantline.Extractor(tmp_path / "small.model").extract(article(UNSEEN))["grants"][0]["status"] == "review"


def test_learns_from_tagged_jats_and_grobid_tei(tmp_path):
    (folder := tmp_path / "jats").mkdir()
    for index, (text, number, funder) in enumerate(statements(100)):
        tag = f"<award-group><funding-source>{funder}</funding-source><award-id>No. {number}</award-id></award-group>"
        (folder / f"{index}.xml").write_text(article(text, f"<funding-group>{tag}</funding-group>"))
    marked = (
        text.replace(number, f"<grantNumber>{number}</grantNumber>").replace(funder, f'<rs type="funder">{funder}</rs>')
        for text, number, funder in statements(100, seed=1)
    )
    (tmp_path / "statements.tei.xml").write_text(
        "<fundings>" + "".join(f"<funding>{text}</funding>" for text in marked) + "</fundings>"
    )
    model = train(tmp_path, folder, tmp_path / "statements.tei.xml")
    assert found(model) == [("HT-44712", "Halden Trust")]
    assert [read_model_file(model).training[name] for name in ("documents", "weakly_labelled")] == [200, 100]


def test_learns_from_feedback(tmp_path, labelled):
    def sentence(index):
        return (
            f"This work was supported by the Halden Trust (grant MF-{50000 + index}) under licence HT-{60000 + index}."
        )

    assert ("HT-60999", "Halden Trust") in found(train(tmp_path, labelled), sentence(999))
    with (tmp_path / "feedback.jsonl").open("w") as file:
        for index in range(80):
            record = grantline.extract(article(sentence(index)), article_id=f"f{index}")
            grants = [{"number": f"MF-{50000 + index}", "funder": "Halden Trust"}]
            print(json.dumps({"feedback_id": str(index), "record": record, "grants": grants}), file=file)
    model = train(tmp_path, labelled, "--feedback", tmp_path / "feedback.jsonl")
    assert found(model, sentence(999)) == [("MF-50999", "Halden Trust")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{oops\n", "line 1"),
        ('{"article_id": "a", "content": "No grants here.", "grants": []}\n', "with and without a grant number"),
    ],
)
def test_a_corpus_that_cannot_train_says_why(tmp_path, content, cause):
    (tmp_path / "bad.jsonl").write_text(content)
    done = run("train", tmp_path / "bad.jsonl", "--out", tmp_path / "never.model")
    assert done.exit_code == 2 and cause in done.stderr
    assert not (tmp_path / "never.model").exists()


def test_evaluate_counts_and_shows_each_kind_of_error(tmp_path):
    rows = [
        ("Funded by NIH grant R01GM144712.", [{"number": "R01GM144712", "funder": "NIH"}]),
        ("Funded by NIH grant R01GM144713 &lt;script&gt;.", []),
        ("We thank Ida for plot 44712.", [{"number": "44712"}]),
        ("Funded by the Academy of Finland (314471).", [{"number": "314471", "funder": "Halden Trust"}]),
    ]
    (tmp_path / "set.jsonl").write_text(
        "".join(
            json.dumps(
                {"article_id": str(index), "publisher": "<b>Press</b>", "content": article(text), "grants": grants}
            )
            + "\n"
            for index, (text, grants) in enumerate(rows)
        )
    )
    figures = json.loads(run("evaluate", tmp_path / "set.jsonl", "--json", "--report", tmp_path / "report.html").stdout)
    assert [figures["grants"][name] for name in ("precision", "recall", "funder_name")] == [0.6667, 0.6667, 0.5]
    page = LexborHTMLParser((tmp_path / "report.html").read_text())
    assert [mark.text() for mark in page.css("mark")] == ["R01GM144713", "44712", "314471"]
    assert len(page.css("svg")) == 2 and not page.css("script, b") and "<b>Press</b>" in page.text()
    table = run("evaluate", tmp_path / "set.jsonl").stdout
    assert "98.78" in table and "without special features" in table
