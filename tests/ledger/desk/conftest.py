import pytest

from grantline.ledger.desk import logins, overview, queues
from grantline.ledger.store.columns import now


@pytest.fixture
def clock(monkeypatch):
    """Sets the time that the desk's modules see."""

    def set_to(moment):
        for module in (logins, overview, queues):
            monkeypatch.setattr(module, "now", lambda: moment)

    set_to(now())
    return set_to
