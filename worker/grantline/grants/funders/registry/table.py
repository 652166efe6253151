"""Many funders in a few arrays. An `Entry` is made only for a funder that is asked for."""

from collections.abc import Iterable, Mapping
from typing import Any, Final

import numpy as np
import orjson
from numpy.typing import NDArray

from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.index import NameIndex
from grantline.grants.scoring.flat_map import FlatMap, short_hash
from grantline.grants.scoring.sorted_keys import SortedKeys, vector

# The columns of `ids`.
FUNDREF: Final = 0
ROR: Final = 1
_KEYS: Final = Entry._fields.index("keys")


def table_parts(entries: Iterable[Entry], bare_names: Iterable[str] = ()) -> dict[str, Any]:
    """A row for each funder, the most credited first. Each name is a run of positions in the list of stems.

    `bare_names` are the keys of names known to be funders' but of no funder in particular. Their row is -1.
    """
    rows = sorted(entries, key=lambda entry: -entry.weight)
    names = [(row, key.split()) for row, entry in enumerate(rows) for key in entry.keys if key]
    names += [(-1, key.split()) for key in bare_names if key]
    stems = sorted({stem for _, name in names for stem in name})
    positions = {stem: position for position, stem in enumerate(stems)}
    lines = b"".join([orjson.dumps(list(entry._replace(keys=()))) + b"\n" for entry in rows])
    ids = [[id_code(entry.fundref), id_code(entry.ror)] for entry in rows]
    return {
        "rows": np.frombuffer(lines, np.uint8),
        "ids": np.array(ids, np.int64).reshape(-1, 2).T.copy(),
        "countries": [entry.country for entry in rows],
        "stems": stems,
        "name_rows": np.array([row for row, _ in names], np.int32),
        "name_lengths": np.array([len(name) for _, name in names], np.int32),
        "name_stems": np.array([positions[stem] for _, name in names for stem in name], np.int32),
    }


def id_code(identifier: str | None) -> int:
    """A Funder Registry id as a positive number, a ROR id as a negative one, and anything else as zero."""
    prefix, _, code = (identifier or "").rpartition("/")
    if prefix == "10.13039":
        return int(code)
    return -int(code, 36) if prefix == "https://ror.org" else 0


class Table:
    """A table finds the funders of `table_parts` by id and by name."""

    def __init__(self, parts: Mapping[str, Any]) -> None:
        self.stems: list[str] = parts["stems"]
        self.countries: list[str | None] = parts["countries"]
        self._lines: bytes = parts["rows"].tobytes()
        self._line_starts = vector(_starts(np.diff(np.flatnonzero(parts["rows"] == ord("\n")), prepend=-1)))
        self._by_id = [SortedKeys(column, np.arange(len(column))) for column in parts["ids"]]
        self._name_rows: NDArray[np.int32] = parts["name_rows"]
        self._stem_array: NDArray[np.int32] = parts["name_stems"]
        self._start_array = _starts(parts["name_lengths"])
        # Arrays serve work on all names at once, and vectors the reading of one.
        self._name_stems, self._name_starts = vector(self._stem_array), vector(self._start_array)
        self._first_names = vector(_starts(np.bincount(self._name_rows[self._name_rows >= 0], minlength=len(self))))

        # Hashes last for one process, so they are not in the file.
        stem_hashes = [short_hash(stem) for stem in self.stems]
        word_hashes = np.array(stem_hashes, np.int64)[self._stem_array]
        name_hashes = np.add.reduceat(word_hashes, self._start_array[:-1])
        self._by_name = SortedKeys(name_hashes, self._name_rows)
        # Every word of a sentence, and most runs of words, are tried, and few are found.
        self.known_stems = FlatMap(dict.fromkeys(stem_hashes, 1.0))
        self.known_names = FlatMap(dict.fromkeys(name_hashes.tolist(), 1.0))
        self._entries: dict[int, Entry] = {}
        self._index: NameIndex | None = None

    def __len__(self) -> int:
        return len(self.countries)

    @property
    def index(self) -> NameIndex:
        """Built when first asked for: a look-up by id needs none."""
        if self._index is None:
            self._index = NameIndex(self.stems, self._stem_array, self._start_array, self._name_rows, self.countries)
        return self._index

    def entry(self, row: int) -> Entry:
        """Always the same object for a row."""
        return self._entries.get(row) or self._entries.setdefault(row, self._read(row))

    def entries(self) -> list[Entry]:
        return [self._read(row) for row in range(len(self))]

    def with_id(self, column: int, identifier: str) -> list[Entry]:
        code = id_code(identifier)
        return [self.entry(row) for row in self._by_id[column].rows_of(code)] if code else []

    def with_name(self, hashed_name: int) -> list[Entry]:
        return [self.entry(row) for row in dict.fromkeys(self._by_name.rows_of(hashed_name)) if row >= 0]

    def _read(self, row: int) -> Entry:
        fields = orjson.loads(self._lines[int(self._line_starts[row]) : int(self._line_starts[row + 1])])
        fields[_KEYS] = [
            self._key(name) for name in range(int(self._first_names[row]), int(self._first_names[row + 1]))
        ]
        return Entry(*fields)

    def _key(self, name: int) -> str:
        first, stop = int(self._name_starts[name]), int(self._name_starts[name + 1])
        return " ".join([self.stems[int(self._name_stems[word])] for word in range(first, stop)])


def _starts(lengths: NDArray[Any]) -> NDArray[np.int32]:
    """Where each of some runs that follow each other starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
