"""A curator's verdicts go from the desk, through the topic and its export, into the next triage model."""

import httpx
import orjson
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.model.file import read_model_file
from grantline.triage.model import TriageModel
from tests.support.waiting import wait_for
from tests.triage.corpus import write_set
from tests.web.desk.office import Office
from tests.web.desk.visitor import Visitor

TITLE = "Sarcoma and lymphoma xenografts"  # the set's tumours, of a kind that these curators do not want
ARTICLES = 12


def run(line, **settings):
    env = {name: str(value) for name, value in settings.items()}
    result = CliRunner().invoke(main, line.split(), env=env, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_what_curators_reject_is_no_longer_selected(bootstrap, tmp_path, monkeypatch, quick_hashes):
    monkeypatch.chdir(tmp_path)
    write_set(tmp_path / "set.jsonl")
    events = (orjson.dumps({"article_id": f"new-{number}", "title": TITLE}) for number in range(ARTICLES))
    (tmp_path / "events.jsonl").write_bytes(b"\n".join(events))
    run("triage train set.jsonl --out first.model")
    records = list(map(orjson.loads, run("extract --events events.jsonl --triage-model first.model").splitlines()))
    assert all(record["triage"]["Tumor"]["selected"] for record in records)

    with Office(bootstrap, tmp_path, browser=None) as office, httpx.Client(base_url=office.server.url) as client:
        client.timeout = 60
        office.publish(*records)
        curator = Visitor(client).sign_in(office.hire("indexer"))
        for _ in records:
            case = curator.deal("triage")["case"]
            verdict = {name: case[name] for name in ("article_id", "record_id", "version", "metadata")}
            assert curator.call("/api/verdicts", **verdict, categories=[]).status_code == 201
        deployment = office.deployment
        wait_for(lambda: len(deployment.cluster.read(deployment.topics.feedback)) == ARTICLES, "the verdicts")
        (tmp_path / "feedback.jsonl").write_text(run("feedback --export", **deployment.env))

    run("triage train set.jsonl --feedback feedback.jsonl --out second.model")
    file = read_model_file(tmp_path / "second.model")
    assert file.training["verdicts"] == ARTICLES
    assert not TriageModel(file).decide(TITLE, "")["Tumor"]["selected"]
    assert TriageModel(file).decide("A study of adenoma", "A mammary carcinoma and an adenoma")["Tumor"]["selected"]
