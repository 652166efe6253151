"""The manual lists what there is. To renew the table of metrics, copy it from this test's failure."""

import re

import yaml

from tests.deploy.product import catalogue
from tests.deploy.tools import DEPLOY, ROOT


def metrics_table():
    return "".join(
        f"| `{name}{'{' + ','.join(labels) + '}' if labels else ''}` | {meaning} |\n"
        for name, _, labels, meaning in catalogue()
    )


def names(page, pattern):
    return set(re.findall(pattern, page.read_text(), re.MULTILINE))


def test_every_metric_is_listed_as_the_worker_describes_it():
    listed = re.findall(r"(?m)^\| `grantline_.*\n", (ROOT / "docs/metrics.md").read_text())
    assert "".join(listed) == metrics_table(), f"docs/metrics.md should have:\n{metrics_table()}"


def test_every_alert_is_listed():
    groups = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    alerts = {rule["alert"] for group in groups for rule in group["rules"]}
    assert names(ROOT / "docs/operations.md", r"^\| `(Grantline\w+)`") == alerts


def test_recording_rules_that_the_manual_names_exist():
    recorded = names(DEPLOY / "prometheus/recording.yml", r"record: (\S+)")
    for page in ("metrics.md", "quality.md"):
        assert set() < names(ROOT / "docs" / page, r"\w+:grantline_\w+:\w+") <= recorded
