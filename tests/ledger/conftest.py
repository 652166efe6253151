import pytest
from argon2 import PasswordHasher, profiles

from grantline.ledger.desk import logins
from tests.ledger.site import Site


@pytest.fixture
def site(database_url):
    site = Site(database_url)
    yield site
    site.database.close()


@pytest.fixture
def quick_hashes(monkeypatch):
    monkeypatch.setattr(logins, "_hasher", PasswordHasher.from_parameters(profiles.CHEAPEST))
    logins._decoy.cache_clear()
