"""Reads dictionaries of concepts from OBO and TSV files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from grantline.errors import UsageError
from grantline.sources.streams import READ_ERRORS, decompressed
from grantline.triage.dictionary import Concept, Dictionary

_OBO_START = re.compile(r"^(?:format-version:|\[Term\])", re.MULTILINE)
_STANZA = re.compile(r"^[ \t]*(?=\[\w+\])", re.MULTILINE)
# A value ends at a comment ("! …") or at trailing modifiers ("{…}").
_NAME = re.compile(r"^name:[ \t]*(.+?)(?:[ \t]+\{\S+=.*\})?(?:[ \t]+!.*)?[ \t]*$", re.MULTILINE)
# A broad synonym names more than its concept, so it is left out.
_SYNONYM = re.compile(r'^(?:exact_|narrow_|related_)?synonym:\s*"((?:[^"\\\n]|\\.)*)"(?![ \t]*BROAD)', re.MULTILINE)
_OBSOLETE = re.compile(r"^is_obsolete:\s*true", re.MULTILINE)
_ESCAPE = re.compile(r"\\(.)")


def read_dictionary(paths: Iterable[Path]) -> Dictionary:
    return Dictionary.of(chain.from_iterable(map(_read_concepts, paths)))


def _read_concepts(path: Path) -> list[Concept]:
    try:
        text = io.TextIOWrapper(io.BytesIO(decompressed(path.read_bytes())), "utf-8-sig").read()
        concepts = list(_parse_obo(text) if _OBO_START.search(text) else _parse_tsv(text))
    except UnicodeError as error:
        raise UsageError(f"the dictionary {path} is not UTF-8 text; save it as UTF-8") from error
    except (*READ_ERRORS, csv.Error) as error:
        raise UsageError(f"cannot read the dictionary {path}: {getattr(error, 'strerror', None) or error}") from error
    if not concepts:
        raise UsageError(
            f"the dictionary {path} holds no concept; it must be OBO, or tab-separated with a header row "
            "that has the column 'name' and, if there are any, 'synonyms'"
        )
    return concepts


def _parse_obo(text: str) -> Iterator[Concept]:
    for stanza in _STANZA.split(text):
        if stanza.startswith("[Term]") and (name := _NAME.search(stanza)) and not _OBSOLETE.search(stanza):
            yield Concept(_unescape(name[1]), tuple(map(_unescape, _SYNONYM.findall(stanza))))


def _unescape(value: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], value)


def _parse_tsv(text: str) -> Iterator[Concept]:
    # A line at a time, so that a stray quotation mark cannot swallow the rows after it.
    rows = (next(csv.reader([line], delimiter="\t")) for line in text.split("\n") if line.strip())
    header = [column.strip().lower() for column in next(rows, [])]
    for row in rows:
        cells = dict(zip(header, row, strict=False))
        if name := cells.get("name", "").strip():
            yield Concept(name, tuple(filter(None, cells.get("synonyms", "").split("|"))))
