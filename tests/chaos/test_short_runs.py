"""The harness as `make chaos` runs it, with fewer faults. Each run has a broker of its own."""

import json
import os
import re
import subprocess
import sys

import pytest

pytestmark = [pytest.mark.kafka, pytest.mark.timeout(600)]


@pytest.fixture
def run(tmp_path, pytestconfig):
    def run_module(*arguments):
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        command = [sys.executable, "-m", *arguments]
        result = subprocess.run(command, cwd=pytestconfig.rootpath, env=environment, capture_output=True, text=True)
        print(result.stderr, result.stdout)
        return result

    return run_module


def totals(result):
    return {
        name: int(count.replace(",", "")) for name, count in re.findall(r"(?m)^([a-z ]+?) +([\d,]+)$", result.stdout)
    }


def test_faults_lose_duplicate_and_reorder_nothing(run):
    faults = ["kill-in-transaction", "freeze-in-transaction", "restart-broker", "replace", "remake-input"]
    only = [f"--only={fault}" for fault in faults]
    result = run("tests.chaos", "--nodes=1", "--events=3000", f"--faults={len(faults)}", *only, "--short-timeouts")
    found = totals(result)
    assert result.returncode == 0
    assert (found["lost"], found["duplicated"], found["out of order"]) == (0, 0, 0)
    assert found["faults"] == len(faults)
    assert found["events"] >= 3000
    assert min(found["aborted"], found["late revisions"], found["split articles"]) > 0


def test_a_worker_without_transactions_is_caught(run):
    options = ["--nodes=1", "--events=100", "--faults=1", "--only=kill-in-transaction", "--short-timeouts"]
    result = run("tests.chaos", *options, "--without-transactions")
    assert result.returncode == 1
    assert totals(result)["duplicated"] > 0


def test_two_replicas_give_the_records_of_extract_across_model_swaps(run, tmp_path):
    events = [
        {"article_id": f"10.5555/{number}", "content": f"This work was supported by NIH grant R01GM1234{number}."}
        for number in range(10, 50)
    ]
    events.append({"article_id": "10.5555/bad", "content": "%PDF-1.7 and no more"})
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, events)))
    result = run("tests.chaos.parity", tmp_path / "events.jsonl")
    assert result.returncode == 0
    assert "40 of extract's 40 records matched byte for byte, 0 others, 1 dead letters" in result.stdout
    assert "80 of extract's 80 records matched byte for byte, 0 others, 2 dead letters" in result.stdout
