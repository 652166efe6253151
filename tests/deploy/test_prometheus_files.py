import re

import pytest
import yaml

from tests.deploy.product import DASHBOARD, catalogue, dashboard_queries
from tests.deploy.tools import DEPLOY, ROOT, find, run

UNIT_TESTS = ROOT / "tests/deploy/rules"


def rules(name):
    groups = yaml.safe_load((DEPLOY / "prometheus" / name).read_text())["groups"]
    return [rule for group in groups for rule in group["rules"]]


def test_promtool_passes_the_config_and_its_rules():
    assert "2 rule files found" in run(find("promtool"), "check", "config", DEPLOY / "prometheus/prometheus.yml")


@pytest.mark.parametrize("name", ["alerts.yml", "window.yml"])
def test_rules_behave(name):
    assert "SUCCESS" in run(find("promtool"), "test", "rules", UNIT_TESTS / name)


def test_each_alert_is_seen_to_fire_and_to_stay_silent_and_says_what_to_do():
    tests = yaml.safe_load((UNIT_TESTS / "alerts.yml").read_text())["tests"]
    silent = {case["alertname"] for test in tests for case in test["alert_rule_test"]}
    samples = [sample for test in tests for case in test["promql_expr_test"] for sample in case["exp_samples"]]
    firing = {sample["labels"].split('"')[1] for sample in samples}
    assert silent == firing == {rule["alert"] for rule in rules("alerts.yml") if rule["annotations"]["action"]}


def test_queries_use_only_series_that_exist_and_every_rule_is_used():
    recorded = {rule["record"] for rule in rules("recording.yml")}
    suffixes = {"histogram": ["_bucket", "_sum"]}
    exposed = {metric.name + suffix for metric in catalogue() for suffix in suffixes.get(metric.kind, [""])}
    queries = [rule["expr"] for rule in rules("recording.yml") + rules("alerts.yml")]
    used = set(re.findall(r"[\w:]*grantline_[\w:]+", " ".join(queries + [query for _, query in dashboard_queries()])))
    assert used <= recorded | exposed
    # For an operator's own queries: docs/quality.md names it.
    assert recorded - used == {"model:grantline_precision:ratio7d"}


def test_panels_fit_the_grid_without_overlap():
    cells = [
        (x, y)
        for place in (panel["gridPos"] for panel in DASHBOARD["panels"])
        for x in range(place["x"], place["x"] + place["w"])
        for y in range(place["y"], place["y"] + place["h"])
    ]
    assert len(cells) == len(set(cells))
    assert max(x for x, _ in cells) == 23
