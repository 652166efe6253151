import random

import numpy as np
import pytest

from grantline.grants.scoring.inverted_index import ANY_GROUP, InvertedIndex

# Some share a bit of a signature, and two a slot of any small table.
TERMS = [0, 1, 2, 3, 63, 64, 126, 1024]


@pytest.mark.parametrize("group", [ANY_GROUP, 1])
def test_the_best_matches_are_the_first_of_a_full_sort(group):
    draw = random.Random(1)
    for _ in range(100):
        weights, groups = draw.choices([1.0, 2.0, 4.5], k=max(TERMS) + 1), draw.choices(range(2), k=12)
        lists = [draw.choices(TERMS, k=draw.randint(1, 4)) for _ in range(30)]
        owners, query = draw.choices(range(-1, 12), k=30), draw.sample(TERMS, 4)
        total = sum(weights[term] for term in query) + draw.choice([0, 3])
        likest = {}
        for terms, owner in zip(lists, owners, strict=True):
            shared, own = sum(weights[term] for term in terms if term in query), sum(weights[term] for term in terms)
            if owner >= 0 and group in (ANY_GROUP, groups[owner]) and set(terms) & set(query[:3]):
                likest[owner] = max(likest.get(owner, 0), 2 * min(shared, total) / (own + total))
        ranked = sorted((-likeness, owner) for owner, likeness in likest.items() if likeness >= 0.3)
        starts = np.cumsum([0, *map(len, lists)])
        index = InvertedIndex(np.concatenate(lists), starts, np.array(owners), np.array(groups), weights)
        assert index.resembling(query, total, 3, group) == ranked[:3]
