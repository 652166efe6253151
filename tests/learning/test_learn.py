import re
import subprocess
import sys
from pathlib import Path

import orjson
import pytest
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.grants.model import DEFAULT_MODEL
from grantline.grants.scoring.ranker import Linear, Ranker
from grantline.learning.comparison import Comparison, Finding, Marks
from grantline.model.file import read_model_file
from tests.learning.site import (
    FUNDER,
    TAUGHT,
    UNSEEN,
    accepted,
    corrections,
    count_accepted,
    pipeline_of,
    record_of,
    statements,
    verdict,
)

WELLCOME, WELLCOME_ID = "Wellcome Trust", "10.13039/100010269"
NSERC, NSERC_ID = "Natural Sciences and Engineering Research Council of Canada", "10.13039/501100000038"
RELEASED_MODEL = Path(__file__).parents[1] / "samples/v1/grants.model"
PLAIN = ("This work was supported by the {funder} (grant {number}).",)
PLAIN_TOO = ("The study was funded by the {funder} (grant number {number}).",)


def serial(seed):
    return f"7{sum(seed.encode()) * 7919 % 100_000 + int(seed.split()[-1]):06}"


@pytest.fixture(scope="module")
def shipped():
    return pipeline_of()


@pytest.fixture(scope="module")
def dozen(shipped):
    return corrections(shipped, statements(TAUGHT, 12))


def learn(folder, lines, *options, name="site.model"):
    (folder / "feedback.jsonl").write_bytes(b"\n".join(lines))
    arguments = ["learn", folder / "feedback.jsonl", "--out", folder / name, *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def learned(folder, lines, *options):
    result = learn(folder, lines, *options)
    assert result.exit_code == 0, result.output
    return pipeline_of(folder / "site.model")


@pytest.fixture(scope="module")
def taught(tmp_path_factory, dozen):
    folder = tmp_path_factory.mktemp("taught")
    return folder / "site.model", learn(folder, dozen).output


def test_a_dozen_corrections_teach_a_funder_and_its_numbers(shipped, taught):
    unseen = statements(UNSEEN, 10)
    assert count_accepted(shipped, unseen) <= 2
    assert count_accepted(pipeline_of(taught[0]), unseen) >= 8


@pytest.mark.parametrize("spelling", ["vm{}~{}", "Vest {} lot {}", "§{}*{}"])
def test_it_learns_a_format_that_no_rule_offers_for_its_funder_alone(tmp_path, shipped, spelling):
    def number(seed):
        return spelling.format(serial(seed)[-2:], serial(seed)[2:5])

    pipeline = learned(tmp_path, corrections(shipped, statements(TAUGHT, 12, number=number)))
    assert count_accepted(pipeline, statements(UNSEEN, 10, number=number)) >= 8
    [(text, printed)] = statements(UNSEEN, 1, WELLCOME, number)
    assert printed not in [grant["number"] for grant in record_of(pipeline, text)["grants"]]


def test_it_learns_a_number_that_would_pass_for_none_in_text_without_headings(tmp_path, shipped):
    *taught, (text, number) = statements(PLAIN, 13)
    lines = [verdict(record_of(shipped, each, str), {"number": its, "funder": FUNDER}) for each, its in taught]
    assert record_of(shipped, text, str)["grants"] == []
    assert accepted(record_of(learned(tmp_path, lines), text, str)) == [(number, FUNDER, None)]


def test_it_says_what_it_can_tell_and_names_its_parent(taught):
    path, output = taught
    assert re.search(r"articles right with no review +(\d+\.\d% \(\S+ to \S+\) *){2}", output)
    assert "too few verdicts to tell" in output
    [step] = read_model_file(path).training["learning"]
    assert (step["parent"], step["sources"]) == (read_model_file(DEFAULT_MODEL).version, ["feedback.jsonl"])
    assert step["verdicts"] == 12


def test_running_it_again_changes_nothing(tmp_path, dozen, taught):
    for options in ((), ("--model", taught[0])):
        assert learn(tmp_path, dozen[::-1] + dozen, *options).exit_code == 0
        assert (tmp_path / "site.model").read_bytes() == taught[0].read_bytes()


def test_a_learned_model_learns_an_alias_and_keeps_what_it_knew(tmp_path, shipped, taught):
    alias, unseen = "Gibbs Bequest", statements(PLAIN_TOO, 3, "Gibbs Bequest", serial)
    lines = corrections(shipped, statements(PLAIN, 6, alias, serial), funder=NSERC, fundref=NSERC_ID)
    pipeline = learned(tmp_path, lines, "--model", taught[0])
    assert [count_accepted(each, unseen, NSERC, NSERC_ID) for each in (shipped, pipeline)] == [0, 3]
    assert count_accepted(pipeline, statements(UNSEEN, 10)) >= 8
    assert len(read_model_file(tmp_path / "site.model").training["learning"]) == 2


def test_it_learns_what_is_not_a_grant(tmp_path, shipped):
    wording = ("This work was supported by the {funder} (berth {number}).",)
    records = [
        record_of(shipped, text) for text, _ in statements(wording, 13, number=lambda seed: f"QB-{serial(seed)}")
    ]
    assert all(record["grants"] for record in records)
    pipeline = learned(tmp_path, [verdict(record) for record in records[1:]])
    assert record_of(pipeline, records[0]["article_id"])["grants"] == []
    assert accepted(record_of(pipeline, f"This work was supported by the {WELLCOME} (grant 204471/Z/16/Z)."))


def test_careless_and_contradictory_verdicts_spare_a_well_known_funder(tmp_path, shipped, dozen):
    examples = statements(PLAIN, 9, NSERC, serial)
    careless = [
        *corrections(shipped, examples[:2], funder=NSERC, fundref=WELLCOME_ID),
        *corrections(shipped, examples[2:3], funder=NSERC, unregistered=True),
        *corrections(shipped, examples[3:4], funder=FUNDER),
        verdict(record_of(shipped, examples[4][0])),
    ]
    assert count_accepted(learned(tmp_path, dozen + careless), examples[5:], NSERC, NSERC_ID) == 4


def test_a_verdict_that_was_taken_back_is_not_learned(tmp_path, dozen):
    messages = [orjson.loads(line) for line in dozen]
    undone = [
        orjson.dumps(
            each | {"feedback_id": f"undo {n}", "supersedes": each["feedback_id"], "grants": [], "partial": True}
        )
        for n, each in enumerate(messages)
    ]
    result = learn(tmp_path, dozen + undone)
    assert result.exit_code == 2 and "nothing to learn" in result.output
    assert not (tmp_path / "site.model").exists()


@pytest.mark.parametrize(("audit", "wrong", "rises"), [(True, 6, True), (True, 2, False), (False, 6, False)])
def test_only_several_failed_audits_raise_the_threshold(tmp_path, shipped, audit, wrong, rises):
    lines = []
    for index, (text, number) in enumerate(statements(PLAIN, 18, NSERC, serial)):
        fundref = WELLCOME_ID if index < wrong else NSERC_ID
        lines.append(verdict(record_of(shipped, text) | {"audit": audit}, {"number": number, "fundref": fundref}))
    assert (learned(tmp_path, lines).accept_threshold > shipped.accept_threshold) == rises


def test_a_worse_model_is_not_written(tmp_path, shipped, monkeypatch):
    def forgetful(_verdicts, finder):
        return finder.stages._replace(numbers=Ranker(Linear({}, -20.0), finder.stages.numbers.trees))

    monkeypatch.setattr("grantline.learning.learner.learn_stages", forgetful)
    (tmp_path / "site.model").write_bytes(b"the last one")
    result = learn(tmp_path, corrections(shipped, statements(PLAIN, 20, NSERC, serial), fundref=NSERC_ID))
    assert result.exit_code == 1 and "is worse" in result.output
    assert (tmp_path / "site.model").read_bytes() == b"the last one"


def test_a_change_must_be_clear_of_chance():
    free, reviewed, false = Marks(1, 0, 0, 0, 0), Marks(0, 0, 1, 0, 0), Marks(0, 1, 0, 0, 0)
    assert Comparison([reviewed] * 30, [free] * 30, 0.875).finding is Finding.BETTER
    assert Comparison([reviewed] * 30, [free] * 27 + [false] * 3, 0.875).finding is Finding.UNCLEAR
    assert Comparison([reviewed] * 30, [free] * 18 + [false] * 12, 0.875).finding is Finding.WORSE


def test_the_releases_records_and_model_will_do(tmp_path, dozen):
    messages = [orjson.loads(line) for line in dozen]
    for message in messages:
        del message["record"]["statements"]
    messages[0]["record"]["statements"] = 7
    pipeline = learned(tmp_path, map(orjson.dumps, messages), "--model", RELEASED_MODEL)
    [(text, number)] = statements(UNSEEN, 1)
    [grant] = record_of(pipeline, text)["grants"]
    assert (grant["number"], grant["funder"]["name"]) == (number, FUNDER) and grant["confidence"] > 0.95
    assert grant["status"] == "review"  # its parent was never calibrated


def test_a_plain_install_has_all_that_it_imports():
    code = (
        "import sys, grantline.cli.commands.learn; print({'sklearn', 'scipy', 'matplotlib', 'yaml'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
