from grantline.grants.model import DEFAULT_MODEL
from grantline.model.file import read_model_file
from tests.learning.site import FUNDER, TAUGHT, UNSEEN, accepted, article, statements, verdict
from tests.stream.articles import event, records
from tests.stream.deployment import Deployment


def test_once_corrected_learned_and_published_the_next_such_article_needs_nobody(bootstrap, tmp_path):
    deployment, served, candidate = Deployment(bootstrap, partitions=1), tmp_path / "grants.model", tmp_path / "new"
    served.write_bytes(DEFAULT_MODEL.read_bytes())
    taught, [(next_text, next_number)] = statements(TAUGHT, 12), statements(UNSEEN, 1)

    def command(*arguments):
        result = deployment.command(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    with deployment.worker("--model", served) as worker:
        deployment.send(*(event(number, article(text)) for text, number in [*taught, (next_text, next_number)]))
        *doubted, untaught = records(deployment.output(13))
        assert not accepted(untaught)

        verdicts = [verdict(record, {"number": record["article_id"], "funder": FUNDER}) for record in doubted]
        (tmp_path / "verdicts.jsonl").write_bytes(b"\n".join(verdicts))
        command("feedback", tmp_path / "verdicts.jsonl")
        (tmp_path / "feedback.jsonl").write_text(command("feedback", "--export"))
        command("learn", tmp_path / "feedback.jsonl", "--out", candidate)
        command("model", "publish", candidate, served)
        version = read_model_file(candidate).version
        worker.wait_for_metric(1, "model_info", role="grants", model=version)

        deployment.send(event("next", article(next_text)))
        record = records(deployment.output(14))[-1]
    assert (record["model"], len(record["grants"]), record["funders"]) == (version, 1, [])
    assert accepted(record) == [(next_number, FUNDER, None)]
