"""A real Prometheus with the project's config and rules. Only its targets and its pace are changed."""

import json
from contextlib import contextmanager
from urllib.parse import urlencode

import yaml

from grantline.local import processes
from grantline.local.ports import LOOPBACK, free_port
from tests.deploy.tools import DEPLOY
from tests.support.commands import http_get
from tests.support.waiting import wait_for


class Prometheus:
    def __init__(self, port):
        self._port = port

    def query(self, expression, *labels):
        """Each result's value, by the values of `labels`, or of all labels if none is named."""
        status, body = http_get(self._port, "/api/v1/query?" + urlencode({"query": expression}))
        assert status == 200, f"{expression}: {body}"
        return {
            tuple(result["metric"].get(label) for label in labels or result["metric"]): float(result["value"][1])
            for result in json.loads(body)["data"]["result"]
        }

    def wait_for(self, expected, expression, *labels):
        wait_for(
            lambda: self.query(expression, *labels) == expected,
            lambda: f"{expression} to be {expected}, and it is {self.query(expression, *labels)}",
        )

    def rule_errors(self):
        groups = json.loads(http_get(self._port, "/api/v1/rules")[1])["data"]["groups"]
        return {
            rule["name"]: rule.get("lastError") for group in groups for rule in group["rules"] if rule["health"] != "ok"
        }


@contextmanager
def scraping(program, folder, *ports_of_each_job):
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    for job, ports in zip(config["scrape_configs"], ports_of_each_job, strict=True):
        job.pop("dns_sd_configs", None)
        job["static_configs"] = [{"targets": [f"{LOOPBACK}:{port}" for port in ports]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    for name in config["rule_files"]:
        groups = yaml.safe_load((DEPLOY / "prometheus" / name).read_text())["groups"]
        (folder / name).write_text(yaml.safe_dump({"groups": [group | {"interval": "1s"} for group in groups]}))
    port, log = free_port(), folder / "prometheus.log"
    flags = {
        "config.file": folder / "prometheus.yml",
        "storage.tsdb.path": folder / "data",
        "web.listen-address": f"{LOOPBACK}:{port}",
    }
    process = processes.spawn([program, *(f"--{flag}={value}" for flag, value in flags.items())], log)
    try:
        wait_for(lambda: http_get(port, "/-/ready")[0] == 200, lambda: f"Prometheus:\n{log.read_text()}")
        yield Prometheus(port)
    finally:
        processes.stop(process)
