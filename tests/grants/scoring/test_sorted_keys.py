import numpy as np

from grantline.grants.scoring.sorted_keys import SortedKeys


def test_a_key_gives_all_its_rows_in_their_order():
    keys = SortedKeys(np.array([7, -3, 2**60, 7, 7], np.int64), np.array([4, 0, 1, -1, 2]))
    assert [keys.rows_of(key) for key in (7, -3, 2**60)] == [[4, -1, 2], [0], [1]]
    assert [keys.rows_of(key) for key in (-4, 0, 2**61)] == [[], [], []]


def test_an_empty_table_has_no_rows():
    assert SortedKeys(np.array([], np.int64), np.array([], np.int32)).rows_of(1) == []
