import random

import pytest
from librt.vecs import vec
from mypy_extensions import i32

from grantline.grants.scoring.inverted_index import Matches


@pytest.mark.parametrize("group", [None, "FR"])
def test_the_best_matches_are_the_first_of_a_full_sort(group):
    draw = random.Random(1)
    for _ in range(200):
        groups = draw.choices(["FR", "DE", None], k=12)
        owners, likenesses = draw.choices(range(12), k=30), draw.choices([0.3, 0.5, 0.75, 1.0], k=30)
        likest = dict(sorted(zip(owners, likenesses, strict=True)))
        ranked = sorted((-likeness, owner) for owner, likeness in likest.items() if group in (None, groups[owner]))
        assert Matches(vec[i32](owners), vec[float](likenesses)).best(3, groups, group) == ranked[:3]
