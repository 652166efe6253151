import json
import os
import shutil
import subprocess
from pathlib import Path, PurePosixPath

import pytest
import yaml
from sqlalchemy import make_url

from grantline.local.container import IMAGE
from grantline.local.jars import KAFKA_VERSION
from grantline.local.properties import broker_properties
from grantline.stream.monitoring.watchdog import SHUTDOWN_SECONDS
from tests.deploy.product import dockerfile, image_environment, parse
from tests.deploy.tools import DEPLOY, ROOT, find, run


def resolve(**variables):
    """As `docker compose config` resolves them. It needs no engine."""
    has_plugin = shutil.which("docker") and not subprocess.run(["docker", "compose"], capture_output=True).returncode
    compose = ["docker", "compose"] if has_plugin else [find("docker-compose")]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GRANTLINE_")}
    arguments = ["--env-file", os.devnull, "config", "--format", "json"]
    return json.loads(run(*compose, *arguments, cwd=ROOT, env=environment | variables))["services"]


@pytest.fixture(scope="module")
def services():
    return resolve()


@pytest.fixture
def worker(services, monkeypatch):
    return parse(services["worker"]["command"], image_environment() | services["worker"]["environment"], monkeypatch)


def on_host(service, path):
    """The file or folder that a container sees at `path`."""
    path = PurePosixPath(path)
    [mount] = [mount for mount in service["volumes"] if path.is_relative_to(mount["target"])]
    return Path(mount["source"], path.relative_to(mount["target"]))


def test_ports_are_on_loopback_and_workers_can_be_scaled(services):
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {"127.0.0.1"}
    assert not {"ports", "container_name"} & services["worker"].keys()


def test_commands_and_variables_exist_and_lead_to_the_broker(services, worker, monkeypatch):
    topics = parse(services["topics"]["command"], services["topics"]["environment"], monkeypatch)
    listeners = services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"].split(",")
    assert topics["bootstrap"] == worker["bootstrap"]
    assert f"PLAINTEXT://{worker['bootstrap']}" in listeners
    assert f"HOST://127.0.0.1:{services['kafka']['ports'][0]['published']}" in listeners
    assert int(services["worker"]["stop_grace_period"].removesuffix("s")) > SHUTDOWN_SECONDS


def test_prometheus_scrapes_the_lag_of_the_workers_group(services, worker, monkeypatch):
    lag = parse(services["lag"]["command"], image_environment() | services["lag"]["environment"], monkeypatch)
    assert all(lag[name] == worker[name] for name in ("bootstrap", "group", "input_topic", "metrics_host"))
    jobs = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    assert jobs[-1]["static_configs"] == [{"targets": [f"lag:{lag['metrics_port']}"]}]


def test_the_broker_is_set_up_as_the_one_that_tests_run_on(services):
    tested = broker_properties(1, {1: "localhost:9093"})
    needed = [name for name in tested if name.endswith((".enable", "log.replication.factor", ".isr"))]
    for name in (*needed, "process.roles", "controller.quorum.voters", "offsets.topic.replication.factor"):
        assert services["kafka"]["environment"]["KAFKA_" + name.upper().replace(".", "_")] == tested[name]


def check_version(services, volume):
    """Runs the service that must succeed before Kafka starts, with a folder in place of its volume."""
    check, kafka = services["kafka-version"], services["kafka"]
    shell, script, data, version = check["entrypoint"]
    assert kafka["depends_on"]["kafka-version"]["condition"] == "service_completed_successfully"
    assert on_host(check, data) == on_host(kafka, kafka["environment"]["KAFKA_LOG_DIRS"])
    assert kafka["image"] == check["image"] == f"apache/kafka:{version}"
    return subprocess.run([shell, on_host(check, script), volume, version], capture_output=True, text=True)


def test_a_new_volume_runs_on_the_tested_kafka_at_every_start(services, tmp_path):
    assert services["kafka"]["image"] == IMAGE
    assert check_version(services, tmp_path).returncode == 0
    (tmp_path / "meta.properties").touch()
    assert check_version(services, tmp_path).returncode == 0
    assert f"VERSION={KAFKA_VERSION}" in check_version(resolve(GRANTLINE_KAFKA_VERSION="4.4.0"), tmp_path).stderr


def test_the_model_is_seeded_where_the_workers_read_it(services, worker):
    seeded = on_host(services["model"], services["model"]["environment"]["GRANTLINE_MODEL"])
    assert seeded == on_host(services["worker"], worker["model"])
    assert seeded.parent.is_dir()
    assert (DEPLOY / services["model"]["entrypoint"][0]).is_file()


def test_prometheus_finds_the_workers(services, worker):
    config = yaml.safe_load(on_host(services["prometheus"], "/etc/prometheus/prometheus.yml").read_text())
    [discovery] = config["scrape_configs"][0]["dns_sd_configs"]
    assert discovery["names"] == ["worker"]
    assert discovery["port"] == worker["metrics_port"] == int(dict(dockerfile()[-1])["EXPOSE"])
    assert worker["metrics_host"] == "0.0.0.0"


def test_the_server_alone_reaches_the_database_and_prometheus_finds_it(services, worker, monkeypatch):
    server, database = services["server"], services["database"]
    given = parse(server["command"], image_environment() | server["environment"], monkeypatch)
    url = make_url(given["database"])
    socket = on_host(database, url.query["host"])
    sharing = {
        name
        for name, each in services.items()
        for mount in each.get("volumes", ())
        if mount.get("source") == str(socket)
    }
    assert on_host(server, url.query["host"]) == socket and sharing == {"server", "database"}
    assert database["network_mode"] == "none"
    assert url.username == url.database == database["environment"]["POSTGRES_USER"]
    assert (given["bootstrap"], given["host"]) == (worker["bootstrap"], "0.0.0.0")
    config = yaml.safe_load(on_host(services["prometheus"], "/etc/prometheus/prometheus.yml").read_text())
    [discovery] = config["scrape_configs"][1]["dns_sd_configs"]
    assert (discovery["names"], discovery["port"]) == (["server"], given["port"])
    assert server["ports"][0]["target"] == given["port"] and f":{given['port']}/" in server["healthcheck"]["test"][-1]


def test_grafana_finds_prometheus_and_the_dashboard(services):
    grafana = services["grafana"]
    provisioning = on_host(grafana, "/etc/grafana/provisioning")
    [source] = yaml.safe_load((provisioning / "datasources/prometheus.yml").read_text())["datasources"]
    [provider] = yaml.safe_load((provisioning / "dashboards/grantline.yml").read_text())["providers"]
    home = on_host(grafana, grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"])
    assert source["url"] == f"http://prometheus:{services['prometheus']['ports'][0]['target']}"
    assert list(on_host(grafana, provider["options"]["path"]).iterdir()) == [home]
