"""The cheap scan that says which parts of an article might matter."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Final

import hyperscan

MOST_MATCHES: Final = 200_000
_BORDER: Final = b"\0.\0"  # between texts that share a scan; no cue may reach across it
_IGNORE_CASE: Final = "(?i)"
_TOKEN: Final = re.compile(r"\[(?:\\.|[^\]])*\]|\\.|.", re.DOTALL)

# A hit is one number: its end offset, shifted, and its pattern's index. Pairs take longer to make and to sort.
INDEX_BITS: Final = 16
INDEX_MASK: Final = (1 << INDEX_BITS) - 1


def alternatives(pattern: str) -> Iterator[str]:
    """Splits at each outermost `|`: Hyperscan compiles and scans the parts far faster apart."""
    flags = _IGNORE_CASE if pattern.startswith(_IGNORE_CASE) else ""
    start, depth = len(flags), 0
    for token in _TOKEN.finditer(pattern, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "|" and not depth:
            yield flags + pattern[start : token.start()]
            start = token.end()
    yield flags + pattern[start:]


class PatternSet:
    """Many regular expressions, searched in one pass. Safe to share between threads."""

    def __init__(self, patterns: Iterable[str], *, first_only: bool = False) -> None:
        """With `first_only`, a pattern's later matches are not reported."""
        parts = [(index, part.encode()) for index, pattern in enumerate(patterns) for part in alternatives(pattern)]
        # The default mode builds a second matcher for very short texts, which doubles the time to compile.
        self._database = hyperscan.Database(mode=hyperscan.HS_MODE_VECTORED)
        self._database.compile(
            expressions=[part for _, part in parts],
            ids=[index for index, _ in parts],
            flags=hyperscan.HS_FLAG_SINGLEMATCH if first_only else 0,
        )
        self._scan: Callable[..., None] = self._database.scan
        self._local = threading.local()

    def hits(self, data: bytes) -> list[int] | None:
        """Every match, in order; None if there are too many to hold."""
        found: list[int] = []
        try:
            self._scan([data], _add_match, 0, found, self._scratch())
        except hyperscan.ScanTerminated:
            return None
        found.sort()
        return found

    def indexes_in(self, text: str) -> list[int]:
        """Of the patterns that match, in order. For a set that is `first_only`."""
        return sorted([hit & INDEX_MASK for hit in self.hits(text.encode("utf-8", "replace")) or []])

    def _scratch(self) -> object:
        # A scan writes to its scratch space, so each thread needs its own.
        try:
            return self._local.scratch
        except AttributeError:
            self._local.scratch = hyperscan.Scratch(self._database)
            return self._local.scratch


def _add_match(index: int, _start: int, end: int, _flags: int, found: list[int]) -> bool:
    """True ends the scan."""
    found.append(end << INDEX_BITS | index)
    return len(found) > MOST_MATCHES


class Scanner:
    """Cues are regular expressions for Hyperscan, matched on UTF-8 bytes; a leading `(?i)` makes one ignore case."""

    def __init__(self, cues: Iterable[str]) -> None:
        self.cues = tuple(cues)
        self._patterns: PatternSet | None = None

    def matches(self, text: str) -> bool:
        return self.match_each([text])[0]

    def match_each(self, texts: list[str]) -> list[bool]:
        """Whether each text holds a cue. They share one scan, since starting one costs more than a sentence does."""
        if not texts:
            return []
        # Compiling takes a twentieth of a second, and a scanner that only steers the pruning never needs it.
        if self._patterns is None:
            self._patterns = PatternSet(self.cues)
        encoded = [text.encode("utf-8", "replace") for text in texts]
        hits = self._patterns.hits(_BORDER.join(encoded))
        if hits is None:
            return [self._patterns.hits(each) != [] for each in encoded]
        answers = []
        end = passed = 0
        for each in encoded:
            end += len(each) + len(_BORDER)
            earlier = passed
            while passed < len(hits) and hits[passed] >> INDEX_BITS < end:
                passed += 1
            answers.append(passed > earlier)
        return answers
