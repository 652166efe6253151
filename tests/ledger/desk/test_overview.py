from datetime import UTC, datetime, timedelta

import pytest

from grantline.ledger import verdicts
from grantline.ledger.desk.overview import Tally, overview
from tests.answers.examples import WELLCOME, grant, label, record

ARRIVAL = datetime.fromtimestamp(1_700_000_000, UTC)  # where the clock of the site's topics starts


def test_it_counts_by_day_model_and_publisher(site, clock, monkeypatch):
    doubtful = [record(grant(status="review"), article_id=each) for each in ("a1", "a2")]
    audited = record(grant("A-1"), grant("A-2"), grant("A-3"), article_id="a3", audit=True, publisher="rival")
    site.publish(*doubtful, audited)
    monkeypatch.setattr(verdicts, "now", lambda: ARRIVAL + timedelta(days=1))
    site.judge(doubtful[0], label())
    site.judge(audited, label("A-1"), label("A-2", WELLCOME))
    site.publish(record(grant("A-1"), article_id="a3", model="0000bbbb", publisher="rival"))

    clock(ARRIVAL + timedelta(days=2))
    seen = overview(site.ledger, site.people["ida"], 4)
    assert seen.total == Tally(articles=3, needed_nobody=1, audited=3, audited_right=1)
    assert [(day.arrived.articles, day.in_doubt) for day in seen.days] == [(0, 0), (3, 2), (0, 1), (0, 1)]
    assert seen.models == {"0000aaaa": Tally(2, 0, 3, 1), "0000bbbb": Tally(1, 1, 0, 0)}
    assert seen.publishers == {"acme": Tally(2, 0, 0, 0), "rival": Tally(1, 1, 3, 1)}

    later = overview(site.ledger, site.people["ida"], 2)
    assert (later.total, [day.in_doubt for day in later.days]) == (Tally(), [1, 1])


@pytest.mark.parametrize(("right", "count", "bounds"), [(81, 263, (0.2553, 0.3662)), (20, 20, (0.8389, 1.0))])
def test_the_interval_is_wilsons(right, count, bounds):
    assert Tally(audited=count, audited_right=right).interval == pytest.approx(bounds, abs=1e-4)
