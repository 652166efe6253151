import os
import re
import shlex
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from grantline.local.ports import is_free
from tests.support.commands import grantline, http_get, running
from tests.support.waiting import wait_for
from tests.web.desk.visitor import Visitor

ARTICLE = "Acknowledgments\n\nThis work was supported by NIH grant R01CA654321."


def follow_the_manual(variables, folder):
    """Submits, reads, corrects and deposits by the lines of docs/api.md."""

    def shell(lines):
        environment = os.environ | variables | {"no_proxy": "*"}
        return subprocess.run(["sh", "-c", lines], env=environment, cwd=folder, capture_output=True, text=True).stdout

    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    submit, read, correct = re.findall(r"(?s)```sh\n(.*?)```", manual)[:3]
    assert '"article_ids":["10.5555/fins"]' in shell(submit)
    wait_for(lambda: "R01 GM918273" in shell(read), "the answer")
    deposit = shell(correct).partition("<?xml")[2]
    assert "<GrantID>R01 GM918237</GrantID>" in deposit and "GM918273" not in deposit


@pytest.mark.kafka
def test_samples_then_more_articles_then_ctrl_c_leaves_nothing(tmp_path):
    (tmp_path / "more.txt").write_text(ARTICLE)
    with running("demo") as demo:
        demo.wait_for_output("Ctrl-C stops everything", timeout=280)
        assert re.search(r"10\.5555/sample\.1 .*R01GM123456", demo.output)
        assert "no grants" in demo.output
        metrics_port = int(re.search(r":(\d+)/metrics", demo.output)[1])
        assert "grantline_articles_total" in http_get(metrics_port, "/metrics")[1]

        with httpx.Client(base_url=re.search(r"Review desk: (.*)", demo.output)[1], trust_env=False) as client:
            visitor = Visitor(client).sign_in(*re.search(r"name (\w+), password (.*)", demo.output).groups())
            case = wait_for(lambda: visitor.deal()["case"], "a doubtful sample in the queue")
            assert case["title"].startswith("A made-up")

        _, *submit = shlex.split(re.search(r"Send more: +(.*) PATH", demo.output)[1])
        assert grantline(*submit, tmp_path / "more.txt").returncode == 0
        demo.wait_for_output("R01CA654321")

        variables = dict(pair.split("=") for pair in re.search(r"HTTP API: +export (.*)", demo.output)[1].split())
        follow_the_manual(variables, tmp_path)

        demo.process.send_signal(signal.SIGINT)
        assert demo.process.wait(120) == 0
        assert is_free(metrics_port) and is_free(urlsplit(variables["API"]).port)
        assert is_free(int(re.search(r"Kafka is at [\d.]+:(\d+)", demo.output)[1]))
        assert not Path(re.search(r"Worker log: +(.*)", demo.output)[1]).parent.exists()


def test_once_on_a_named_broker_keeps_to_its_own_topics(bootstrap, tmp_path):
    (tmp_path / "good.txt").write_text(ARTICLE)
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.7\nand no more")
    result = grantline("demo", tmp_path, "--once", "--bootstrap", bootstrap)
    assert "R01CA654321" in result.stdout
    assert "bad.pdf: refused" in result.stderr
    assert "sent to demo-article-events" in result.stderr
    assert result.returncode == 1


def test_without_any_broker_it_says_what_to_install_and_shows_the_grants(programs):
    result = grantline("demo")
    assert result.returncode == 0
    assert "needs Java 17 or later, and Maven" in result.stderr
    assert "R01GM123456" in result.stdout
