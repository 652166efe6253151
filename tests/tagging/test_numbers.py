import pytest

from grantline.tagging.numbers import held_by
from tests.exports.records import NIH_GRANT


@pytest.mark.parametrize(
    ("award_id", "is_held"),
    [
        ("R01 GM123456", True),
        ("GM-123456-07", True),
        ("GM–GM123456", True),
        ("P30 AI000001 and R01GM123456", True),
        ("K99 GM123456", False),
        ("R01 GM123457", False),
        ("R01 AI123456", False),
        ("N/A", False),
    ],
)
def test_a_project_is_known_in_any_spelling_and_told_from_its_neighbours(award_id, is_held):
    assert bool(held_by(award_id, [NIH_GRANT])) == is_held
