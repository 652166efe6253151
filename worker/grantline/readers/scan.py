"""The cheap scan that says which parts of an article might matter."""

import threading
from collections.abc import Iterable, Sequence

import hyperscan


class PatternSet:
    """Many regular expressions, searched in one pass. Safe to share between threads."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._database = hyperscan.Database()
        self._database.compile(expressions=[pattern.encode() for pattern in patterns], ids=list(range(len(patterns))))
        self._local = threading.local()

    def find(self, data: bytes) -> list[tuple[int, int]]:
        """The end offset and the pattern's index of every match, in order."""
        found: list[tuple[int, int]] = []
        add = found.append
        self._database.scan(
            data, lambda index, _start, end, _flags, _context: add((end, index)), scratch=self._scratch()
        )
        found.sort()
        return found

    def _scratch(self) -> hyperscan.Scratch:
        # A scan writes to its scratch space, so each thread needs its own.
        if not hasattr(self._local, "scratch"):
            self._local.scratch = hyperscan.Scratch(self._database)
        scratch: hyperscan.Scratch = self._local.scratch
        return scratch


class Scanner:
    """Cues are regular expressions for Hyperscan, matched on UTF-8 bytes; `(?i)` makes one ignore case."""

    def __init__(self, cues: Iterable[str]) -> None:
        self.cues = tuple(cues)
        self._patterns = PatternSet(self.cues)

    def matches(self, text: str) -> bool:
        return bool(self._patterns.find(text.encode()))
