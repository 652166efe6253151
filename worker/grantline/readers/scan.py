"""The cheap scan that says which parts of an article might matter."""

import re
import threading
from collections.abc import Iterable, Iterator
from functools import cached_property

import hyperscan

_MOST_MATCHES = 200_000
_IGNORE_CASE = "(?i)"
_TOKEN = re.compile(r"\[(?:\\.|[^\]])*\]|\\.|.", re.DOTALL)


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

    def __init__(self, patterns: Iterable[str]) -> None:
        parts = [(index, part.encode()) for index, pattern in enumerate(patterns) for part in alternatives(pattern)]
        # The default mode builds a second matcher for very short texts, which doubles the time to compile.
        self._database = hyperscan.Database(mode=hyperscan.HS_MODE_VECTORED)
        self._database.compile(expressions=[part for _, part in parts], ids=[index for index, _ in parts])
        self._local = threading.local()

    def find(self, data: bytes) -> list[tuple[int, int]] | None:
        """The end offset and the pattern's index of every match, in order; None if there are too many to hold."""
        found: list[tuple[int, int]] = []

        def add(index: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            found.append((end, index))
            return len(found) > _MOST_MATCHES

        try:
            self._database.scan([data], add, scratch=self._scratch())  # type: ignore[type-var]
        except hyperscan.ScanTerminated:
            return None
        found.sort()
        return found

    def _scratch(self) -> hyperscan.Scratch:
        # A scan writes to its scratch space, so each thread needs its own.
        if not hasattr(self._local, "scratch"):
            self._local.scratch = hyperscan.Scratch(self._database)
        scratch: hyperscan.Scratch = self._local.scratch
        return scratch


class Scanner:
    """Cues are regular expressions for Hyperscan, matched on UTF-8 bytes; a leading `(?i)` makes one ignore case."""

    def __init__(self, cues: Iterable[str]) -> None:
        self.cues = tuple(cues)

    @cached_property
    def _patterns(self) -> PatternSet:
        """Compiling takes a tenth of a second, and a scanner that only steers the pruning never needs it."""
        return PatternSet(self.cues)

    def matches(self, text: str) -> bool:
        return self._patterns.find(text.encode(errors="replace")) != []
