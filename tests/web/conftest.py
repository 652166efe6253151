import pytest

from tests.ledger.conftest import quick_hashes as quick_hashes
from tests.ledger.conftest import site as site
from tests.web.client import Api


@pytest.fixture
def api(site):
    with Api(site) as api:
        yield api
