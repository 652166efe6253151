import os

import pytest

from grantline.local.cluster import local_cluster
from grantline.local.container import docker_answers
from tests.support.container import kafka_container
from tests.support.postgres import running_postgres


@pytest.fixture(scope="session")
def bootstrap(tmp_path_factory):
    """The address of a real broker, shared by the whole run. Without one, tests fail; they never skip."""
    if named := os.environ.get("GRANTLINE_TEST_BOOTSTRAP"):
        yield named
    elif docker_answers():
        with kafka_container() as address:
            yield address
    else:
        with local_cluster(tmp_path_factory.mktemp("kafka")) as cluster:
            yield cluster.bootstrap


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/ledger.db"
    return request.getfixturevalue("postgres").new_database()


def pytest_collection_modifyitems(items):
    for item in items:
        if "bootstrap" in item.fixturenames:
            item.add_marker(pytest.mark.kafka)


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and every test process must collect the same ids."""
    return argname if isinstance(val, bytes) else None
