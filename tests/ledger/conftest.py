import pytest

from tests.ledger.site import Site


@pytest.fixture
def site(database_url):
    site = Site(database_url)
    yield site
    site.database.close()
