import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grantline.grants.scoring.flat_map import FlatMap, short_hash
from grantline.grants.scoring.memo import Memo
from grantline.grants.scoring.ranker import Features, Trees


@given(st.dictionaries(st.text(max_size=3), st.floats(allow_nan=False)), st.lists(st.text(max_size=3)))
def test_a_flat_map_answers_as_a_dict_does(items, others):
    flat = FlatMap({short_hash(text): value for text, value in items.items()})
    for text in [*items, *others]:
        assert flat.add_up(0, Features([text]).hashes) == items.get(text, 0)
        assert flat.get(short_hash(text), -7.0) == items.get(text, -7.0)
        assert (short_hash(text) in flat) == (text in items)


def test_texts_that_python_stores_as_the_same_bytes_have_different_hashes():
    assert short_hash("va") != short_hash(b"va".decode("utf-16-le"))


def test_keys_that_meet_in_the_last_slot_wrap_around():
    keys = [(number << 20) - 1 for number in range(1, 6)]
    flat = FlatMap(dict.fromkeys(keys, 1.0))
    assert all(key in flat for key in keys)
    assert (6 << 20) - 1 not in flat
    assert 1 << 80 not in flat  # the sum over a name of endless words


def test_a_memo_works_once_a_key_and_forgets_when_it_is_full():
    asked = []
    memo = Memo(lambda key: asked.append(key) or key.upper(), 2)
    assert [memo.get(key) for key in "ababca"] == list("ABABCA")
    assert asked == list("abca")


def test_trees_compare_in_the_precision_of_training():
    trees = Trees(np.zeros((1, 2), np.intp), np.array([[0, 0.7]], np.float32), np.array([[-1, 1]], np.float32))
    assert float(np.float32(0.7)) < 0.7  # yet training saw the two as equal
    assert trees.scores([[0.7], [0.7000001]]) == [-1, 1]
