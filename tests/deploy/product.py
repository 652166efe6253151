"""What the deployment files may rely on, read from the product and from the files themselves."""

import json
import re

import click

from grantline.cli.main import main
from grantline.ledger.metrics import LedgerMetrics
from grantline.stream.monitoring.metrics import Metrics
from grantline.stream.tools.backlog_exporter import BacklogExporter
from tests.deploy.tools import DEPLOY

DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/grantline.json").read_text())


def catalogue():
    """The worker's metrics, then those that only `grantline lag --serve` or a server has."""
    exporter = BacklogExporter(None, "group", "topic")
    return list(dict.fromkeys([*Metrics().catalogue, *exporter.catalogue, *LedgerMetrics().catalogue]))


def subcommand(name):
    return main.get_command(click.Context(main), name)


def parse(arguments, environment, monkeypatch):
    """The settings that `grantline ARGUMENTS` would run with. Unknown options and variables fail."""
    assert set(environment) <= {option.envvar for name in ("run", "serve") for option in subcommand(name).params}
    with monkeypatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value or "")
        name, *rest = arguments
        command = subcommand(name)
        if isinstance(command, click.Group):
            command = command.commands[rest.pop(0)]
        return command.make_context(name, rest).params


def dockerfile():
    """Each stage as a list of (instruction, argument)."""
    text = re.sub(r"(?m)^#.*\n|\\\n", "", (DEPLOY / "Dockerfile").read_text())
    stages = re.split(r"(?m)^FROM .*", text)[1:]
    return [[tuple(line.split(maxsplit=1)) for line in stage.splitlines() if line] for stage in stages]


def image_environment():
    pairs = dict(pair.split("=", 1) for pair in dict(dockerfile()[-1])["ENV"].split())
    return {name: value for name, value in pairs.items() if name.startswith("GRANTLINE_")}


def dashboard_queries():
    return [(panel["title"], target["expr"]) for panel in DASHBOARD["panels"] for target in panel.get("targets", ())]
