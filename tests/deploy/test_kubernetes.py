import json
import re

import kubernetes_validate
import pytest
import yaml

from grantline.stream.monitoring.watchdog import SHUTDOWN_SECONDS
from grantline.version import __version__
from tests.deploy.product import image_environment, parse
from tests.deploy.tools import DEPLOY, find, run

KUBERNETES = "1.33"
# Whatever the schema lacks is dropped on the way, so a misspelt field shows as a difference.
THROUGH_KEDA_SCHEMA = """
import sys
from cloudcoil.models.keda.v1alpha1 import ScaledObject
print(ScaledObject.model_validate_json(sys.stdin.read()).model_dump_json(by_alias=True, exclude_unset=True))
"""


@pytest.fixture(scope="module")
def resources():
    return list(yaml.safe_load_all(run(find("kustomize"), "build", DEPLOY / "kubernetes")))


@pytest.fixture
def built(resources):
    """By kind, without those of the server and of `grantline lag`."""
    return {each["kind"]: each for each in resources if not re.search("-server|-lag", each["metadata"]["name"])}


@pytest.fixture
def pod(built):
    return built["Deployment"]["spec"]["template"]["spec"]


@pytest.fixture
def settings(built, monkeypatch):
    def settings(container):
        assert container["envFrom"][0]["configMapRef"]["name"] == built["ConfigMap"]["metadata"]["name"]
        assert container["image"].endswith(f"/grantline:{__version__}")
        return parse(container["args"], image_environment() | built["ConfigMap"]["data"], monkeypatch)

    return settings


def test_resources_fit_the_schemas_of_kubernetes(built, resources):
    assert {"Deployment", "Service", "Job", "PodDisruptionBudget"} < built.keys()
    for each in resources:
        if each["kind"] != "ScaledObject":
            kubernetes_validate.validate(each, KUBERNETES, strict=True)
    misspelt = built["Service"] | {"spec": {"clusterIp": "None"}}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, KUBERNETES, strict=True)


def test_the_scaler_fits_the_schema_of_keda(built):
    scaler = built["ScaledObject"]
    misspelt = scaler | {"spec": scaler["spec"] | {"maxReplicas": 3}}
    assert json.loads(run(find("keda-python"), "-c", THROUGH_KEDA_SCHEMA, input=json.dumps(misspelt))) == scaler


def test_keda_follows_the_backlog_up_to_the_partition_count(built, resources, pod, settings):
    of_lag = {each["kind"]: each for each in resources if each["metadata"]["name"] == "grantline-lag"}
    scaler, service = built["ScaledObject"]["spec"], of_lag["Service"]
    template = of_lag["Deployment"]["spec"]["template"]
    lag = settings(template["spec"]["containers"][0])
    worker, trigger = settings(pod["containers"][0]), scaler["triggers"][0]["metadata"]
    assert lag["serve"] and all(lag[name] == worker[name] for name in ("bootstrap", "group", "input_topic"))
    assert trigger["url"] == "http://{name}.{namespace}.svc:{0}/backlog".format(
        lag["metrics_port"], **service["metadata"]
    )
    assert service["spec"]["selector"].items() <= template["metadata"]["labels"].items()
    assert scaler["scaleTargetRef"]["name"] == built["Deployment"]["metadata"]["name"]
    assert (
        scaler["maxReplicaCount"] == settings(built["Job"]["spec"]["template"]["spec"]["containers"][0])["partitions"]
    )


def test_probes_and_the_service_use_the_workers_port(built, pod, settings):
    container, _ = pod["containers"]
    [port] = container["ports"]
    probes = {name: container[f"{name}Probe"]["httpGet"] for name in ("startup", "liveness", "readiness")}
    assert [probe["path"] for probe in probes.values()] == ["/healthz", "/healthz", "/readyz"]
    assert {probe["port"] for probe in probes.values()} == {port["name"]}
    assert built["Service"]["spec"]["ports"][0]["targetPort"] == port["name"]
    assert port["containerPort"] == settings(container)["metrics_port"]
    assert pod["terminationGracePeriodSeconds"] > SHUTDOWN_SECONDS


def test_selectors_take_the_workers_and_not_the_job(built):
    workers, job = (built[kind]["spec"]["template"]["metadata"]["labels"].items() for kind in ("Deployment", "Job"))
    for selector in (
        built["Service"]["spec"]["selector"],
        built["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"],
    ):
        assert selector.items() <= workers
        assert not selector.items() <= job


def test_models_reach_each_pod_without_a_shared_volume(pod, settings, tmp_path):
    (pull, seed), (worker, follow) = pod["initContainers"], pod["containers"]
    folder = str(settings(worker)["model"].parent)
    assert {"name": "models", "emptyDir": {}} in pod["volumes"]
    for container in (pull, seed, worker, follow):
        assert [mount["mountPath"] for mount in container["volumeMounts"] if mount["name"] == "models"] == [folder]
    for container, follows in ((pull, False), (follow, True)):
        *arguments, into = container["args"]
        assert (into, settings(container | {"args": [*arguments, str(tmp_path)]})["follow"]) == (folder, follows)
    assert (DEPLOY / seed["command"][0]).is_file()


def test_servers_are_reached_and_they_alone_are_given_the_database(resources, pod, settings):
    ours = [each for each in resources if "server" in each["metadata"]["name"]]
    [template] = [each["spec"]["template"] for each in ours if each["kind"] == "Deployment"]
    [container] = template["spec"]["containers"]
    [port], [variable] = container["ports"], container["env"]
    assert (settings(container)["host"], settings(container)["port"]) == ("0.0.0.0", port["containerPort"])
    assert {container[f"{name}Probe"]["httpGet"]["port"] for name in ("startup", "liveness", "readiness")} == {"http"}
    services = [each["spec"] for each in ours if each["kind"] == "Service"]
    assert [each["ports"][0]["targetPort"] for each in services] == [port["name"]] * 2
    assert all(each["selector"] == template["metadata"]["labels"] for each in services)
    assert variable["name"] == "GRANTLINE_DATABASE"
    assert variable["valueFrom"]["secretKeyRef"]["name"] not in json.dumps(pod)
