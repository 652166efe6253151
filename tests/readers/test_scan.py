from grantline.readers import Scanner
from grantline.readers.scan import PatternSet

PATTERNS = ["b|cd", "(?i)A", "ab"]


def test_matches_come_by_their_end_and_then_by_their_pattern():
    assert PatternSet(PATTERNS).find(b"ab cd a") == [(1, 1), (2, 0), (2, 2), (5, 0), (7, 1)]


def test_first_only_names_each_pattern_once():
    assert PatternSet(PATTERNS, first_only=True).indexes_in("A cd b A") == [0, 1]


def test_too_many_matches_are_not_held_but_still_match():
    assert PatternSet(PATTERNS).find(b"b" * 300_000) is None
    assert Scanner(PATTERNS).matches("b" * 300_000)


def test_a_scanner_takes_any_text():
    scanner = Scanner(PATTERNS)
    assert [scanner.matches(text) for text in ("", "\ud800", "\ud800b")] == [False, False, True]
