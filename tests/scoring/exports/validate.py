"""Validates the deposit formats against their owners' schemas, which .ci/fetch-schemas fetches.

grantline extract --events $DATA/grants/dev-articles.jsonl.xz | python -m tests.scoring.exports.validate
"""

import sys
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import orjson
from jsonschema import Draft201909Validator
from lxml import etree

from grantline.exports import export

FRAGMENTS = ("medline", "jats", "crossref", "datacite")
WHOLE_DOCUMENTS = ("crossref-deposit", "datacite-update")
DEPOSITOR = {"depositor_name": "Example Press", "depositor_email": "deposits@example.org"}

_SCHEMAS = Path(__file__).parents[3] / ".schema_cache"
_XML_SCHEMAS = {
    "medline": "medline/pubmed_250101.dtd",
    "jats": "jats/JATS-journalpublishing1.dtd",
    "crossref": "fundref.xsd",
    "crossref-deposit": Path(__file__).with_name("resource-deposit.xsd"),
}
# The least that DataCite asks of a record, for the funding references to stand in.
_DATACITE_RECORD = {
    "creators": [{"name": "A"}],
    "titles": [{"title": "A"}],
    "publisher": {"name": "A"},
    "publicationYear": "2020",
    "types": {"resourceTypeGeneral": "JournalArticle"},
    "schemaVersion": "http://datacite.org/schema/kernel-4",
}


def check(document: str, to: str) -> Iterator[list[str]]:
    """The faults of each fragment or whole document in an export."""
    if to.startswith("datacite"):
        for line in map(orjson.loads, document.encode().splitlines()):
            if references := (line if to == "datacite" else line["data"]["attributes"])["fundingReferences"]:
                faults = _datacite().iter_errors({**_DATACITE_RECORD, "fundingReferences": references})
                yield [fault.message for fault in faults]
    else:
        schema = _xml_schema(to)
        root = etree.fromstring(document.encode())
        for fragment in root.iterfind("record/*") if to in FRAGMENTS else [root]:
            yield [] if schema.validate(fragment) else [str(schema.error_log)]


def fetched(name: str | Path) -> Path:
    if not (_SCHEMAS / name).exists():
        raise FileNotFoundError(f"{name} is missing; run .ci/fetch-schemas")
    return _SCHEMAS / name


@cache
def _xml_schema(to: str) -> etree.DTD | etree.XMLSchema:
    path = str(fetched(_XML_SCHEMAS[to]))
    return etree.DTD(path) if path.endswith(".dtd") else etree.XMLSchema(file=path)


@cache
def _datacite() -> Draft201909Validator:
    return Draft201909Validator(orjson.loads(fetched("datacite-v4.5.json").read_bytes()))


def main() -> int:
    records = [orjson.loads(line) for line in sys.stdin.buffer]
    failed = False
    warnings.simplefilter("ignore")  # the names of the articles that are left out
    for to in FRAGMENTS + WHOLE_DOCUMENTS:
        results = list(check(export(records, to, **DEPOSITOR), to))
        invalid = [faults for faults in results if faults]
        print(f"{to}: {len(records)} records, {len(results)} validated, {len(invalid)} invalid", *invalid[:3], sep="\n")
        failed |= bool(invalid) or not results
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
