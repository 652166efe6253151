from grantline.pipeline import scanner
from grantline.readers import Scanner
from grantline.readers.scan import INDEX_BITS, INDEX_MASK, PatternSet

PATTERNS = ["b|cd", "(?i)A", "ab"]


def test_matches_come_by_their_end_and_then_by_their_pattern():
    hits = PatternSet(PATTERNS).hits(b"ab cd a")
    assert [(hit >> INDEX_BITS, hit & INDEX_MASK) for hit in hits] == [(1, 1), (2, 0), (2, 2), (5, 0), (7, 1)]


def test_first_only_names_each_pattern_once():
    assert PatternSet(PATTERNS, first_only=True).indexes_in("A cd b A") == [0, 1]


def test_too_many_matches_are_not_held_but_still_match():
    assert PatternSet(PATTERNS).hits(b"b" * 300_000) is None
    assert Scanner(PATTERNS).match_each(["b" * 300_000, "c", "cd"]) == [True, False, True]


def test_a_scanner_takes_any_text():
    assert Scanner(PATTERNS).match_each(["", "\ud800", "\ud800b"]) == [False, False, True]


def test_texts_that_share_a_scan_are_answered_each_for_itself():
    texts = [
        "Dryad",
        "基金 é",
        "",
        "They supported",
        "by night",
        "Support was",
        "provided by us",
        "A grant",
        "x",
        "NIH",
    ]
    assert [text for text, cued in zip(texts, scanner().match_each(texts), strict=True) if cued] == [
        "基金 é",
        "A grant",
        "NIH",
    ]
