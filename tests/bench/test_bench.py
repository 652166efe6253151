"""The harness runs and its arithmetic is right. What the figures come to is no concern of a test."""

import math
import re
import subprocess
import sys
from pathlib import Path

import orjson
import pytest
from click.testing import CliRunner

from grantline.readers.xml.jats import pruning
from tests.bench import skipping
from tests.bench.figures import Cost, Target
from tests.bench.sample import load_sample, only_xml
from tests.readers.documents import FILLER, STATEMENT, jats

ARTICLES = 24


@pytest.fixture
def folder(tmp_path):
    for number in range(ARTICLES):
        body = f"<p>{FILLER}</p>" * (40 + 3 * number)
        (tmp_path / f"{number:02}.xml").write_text(jats(body=body, back=f"<ack><p>{STATEMENT}</p></ack>"))
    (tmp_path / "letter.txt").write_text(STATEMENT)
    return tmp_path


def bench(*arguments):
    command = [sys.executable, "-m", "tests.bench", *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_the_parts_run_through_a_real_broker(folder, bootstrap):
    parts = (f"--part={part}" for part in ("extract", "sizes", "worker", "latency", "replicas"))
    result = bench(folder, f"--bootstrap={bootstrap}", *parts)
    assert result.returncode == 0, result.stderr
    assert re.search(r"\| 14 XML articles .*the yardstick.* 1\.00 ", result.stdout, re.DOTALL)
    assert re.search(r"\| text +\| 0 to 25 KB +\| 1 .*\| - ", result.stdout)
    assert "BernoulliNB" in result.stdout
    assert len(re.findall(r"\| (met|MISSED) ", result.stdout)) == 5


def test_too_few_articles_are_refused(folder):
    result = bench(folder, "--sample=5")
    assert result.returncode == 2
    assert "20 articles are needed" in result.stderr


def test_no_article_is_measured_twice_or_after_warming_up(tmp_path):
    rows = [{"article_id": f"a{number % 30}", "content": jats() if number else "Text."} for number in range(60)]
    events = tmp_path / "events.jsonl"
    events.write_bytes(b"\n".join(map(orjson.dumps, rows)))
    sample = only_xml(load_sample(events, None))
    assert [message.key.decode() for message in sample.warm_up] == [f"a{number}" for number in range(1, 11)]
    assert [message.key.decode() for message in sample.measured] == [f"a{number}" for number in range(11, 30)]


def test_a_cost_is_a_ratio_of_sums():
    cost = Cost()
    cost.add(100, 0.1, 0.1)
    cost.add(300, 0.7, 0.3)
    assert cost.cells() == ("2.00", "500", "2.00")


@pytest.mark.parametrize(("value", "verdict"), [(0.79, "MISSED"), (1.2, "met"), (1.21, "MISSED"), (math.nan, "MISSED")])
def test_a_target_is_met_only_within_its_bounds(value, verdict):
    assert Target("cost", value, "×", at_least=0.8, at_most=1.2).cells()[-1] == verdict


def test_skipping_changes_no_record(folder):
    result = CliRunner().invoke(skipping.main, [str(folder)])
    assert (result.exit_code, result.stdout) == (0, f"{folder}: 0 of {ARTICLES + 1} records differ\n")


def test_the_comparison_catches_a_reader_that_skips_too_much(folder, monkeypatch):
    monkeypatch.setattr(pruning, "prune", lambda *_: pruning.Pruned(jats().encode(), 0, [], []))
    result = CliRunner().invoke(skipping.main, [str(folder)])
    assert result.exit_code == 1
    assert f"{ARTICLES} of {ARTICLES + 1} records differ" in result.stdout
