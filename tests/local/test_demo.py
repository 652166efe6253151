import re
import shlex
import signal
from pathlib import Path

import pytest

from grantline.local.ports import is_free
from tests.support.commands import grantline, http_get, running

ARTICLE = "Acknowledgments\n\nThis work was supported by NIH grant R01CA654321."


@pytest.mark.kafka
def test_samples_then_more_articles_then_ctrl_c_leaves_nothing(tmp_path):
    (tmp_path / "more.txt").write_text(ARTICLE)
    with running("demo") as demo:
        demo.wait_for_output("Ctrl-C stops everything", timeout=280)
        assert re.search(r"10\.5555/sample\.1 .*R01GM123456", demo.output)
        assert "no grants" in demo.output
        metrics_port = int(re.search(r":(\d+)/metrics", demo.output)[1])
        assert "grantline_articles_total" in http_get(metrics_port, "/metrics")[1]

        _, *submit = shlex.split(re.search(r"Send more: +(.*) PATH", demo.output)[1])
        assert grantline(*submit, tmp_path / "more.txt").returncode == 0
        demo.wait_for_output("R01CA654321")

        demo.process.send_signal(signal.SIGINT)
        assert demo.process.wait(120) == 0
        assert is_free(metrics_port)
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
