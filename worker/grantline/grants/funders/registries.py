"""Reads a funder registry: a ROR dump, Crossref's Funder Registry in RDF, or JSON Lines with a funder a row."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from lxml import etree

from grantline.errors import UsageError
from grantline.grants.funders.directory import Entry, name_key

_FUNDREF = re.compile(r"(?:10\.13039/|^)([15]0\d{7,10})\b")
_ROR = re.compile(r"(?:ror\.org/|^)(0[a-z0-9]{6}\d\d)\b")
_SKOS = "{http://www.w3.org/2004/02/skos/core#}"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
# The RDF file names a country by its GeoNames id. Others are left without one.
_GEONAMES = {
    "6252001": "US", "2635167": "GB", "1814991": "CN", "2921044": "DE", "3017382": "FR", "1861060": "JP",
    "6251999": "CA", "2077456": "AU", "2510769": "ES", "3175395": "IT", "2750405": "NL", "2661886": "SE",
    "2658434": "CH", "2802361": "BE", "3469034": "BR", "1269750": "IN", "1835841": "KR", "2623032": "DK",
    "3144096": "NO", "660013": "FI", "2782113": "AT", "2963597": "IE", "2264397": "PT", "798544": "PL",
}  # fmt: skip
_REPLACED_WEIGHT = 0.1


def fundref_id(text: str | None) -> str | None:
    """The bare DOI, from any way of writing a Funder Registry id."""
    found = _FUNDREF.search((text or "").strip())
    return f"10.13039/{found[1]}" if found else None


def ror_id(text: str | None) -> str | None:
    found = _ROR.search((text or "").strip())
    return f"https://ror.org/{found[1]}" if found else None


def parse_registry(data: bytes) -> list[Entry]:
    text = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        if text.startswith(b"<"):
            entries = list(_from_rdf(text))
        else:
            rows = (
                orjson.loads(text)
                if text.startswith(b"[")
                else map(orjson.loads, filter(bytes.strip, text.splitlines()))
            )
            entries = [_from_ror(row) if "names" in row else _from_row(row) for row in rows if _is_current(row)]
    except (ValueError, KeyError, TypeError, AttributeError, etree.XMLSyntaxError) as error:
        raise UsageError(f"it is not a ROR dump in schema 2 or a Funder Registry RDF file ({error!r})") from error
    if not entries:
        raise UsageError("it lists no funder")
    return entries


def _is_current(row: dict[str, Any]) -> bool:
    return row.get("status") != "withdrawn"


def _keys(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(name_key, names))))


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _from_row(row: dict[str, Any]) -> Entry:
    weight = (1 + (row.get("crossref_works") or 0)) * (_REPLACED_WEIGHT if row.get("replaced") else 1)
    names = [row["name"], *row.get("aliases", ()), *row.get("acronyms", ())]
    fundref, parent = fundref_id(row.get("fundref")), fundref_id(row.get("parent"))
    country = row["country"]["country_code"] if isinstance(row.get("country"), dict) else row.get("country")
    return Entry(
        row["name"], fundref, ror_id(row.get("ror") or row.get("id")), _text(country), parent, weight, _keys(names)
    )


def _from_ror(row: dict[str, Any]) -> Entry:
    names = sorted(row["names"], key=lambda name: "ror_display" not in name["types"])
    ids = {listed["type"]: listed for listed in row.get("external_ids", ())}.get("fundref", {})
    # ROR folds a funder's programmes into one record, so several ids with no preferred one leave it open.
    fundref = ids.get("preferred") or (ids["all"][0] if len(ids.get("all", ())) == 1 else None)
    country = next((place["geonames_details"]["country_code"] for place in row.get("locations", ())), None)
    keys = _keys(name["value"] for name in names)
    return Entry(names[0]["value"], fundref_id(fundref), ror_id(row["id"]), _text(country), None, 1.0, keys)


def _from_rdf(data: bytes) -> Iterator[Entry]:
    for _, concept in etree.iterparse(io.BytesIO(data), tag=f"{_SKOS}Concept", resolve_entities=False):
        preferred = concept.findtext("{*}prefLabel//{*}literalForm")
        names = [label.text for label in concept.iterfind(".//{*}literalForm") if label.text]
        parent, place = (_resource(concept, tag) for tag in ("broader", "country"))
        country = _GEONAMES.get(place.rstrip("/").rpartition("/")[2])
        if preferred:
            fundref = fundref_id(concept.get(f"{_RDF}about"))
            yield Entry(preferred, fundref, None, country, fundref_id(parent), 1.0, _keys(names))
        concept.clear()


def _resource(concept: etree._Element, tag: str) -> str:
    child = concept.find(f"{{*}}{tag}")
    return "" if child is None else child.get(f"{_RDF}resource", "")
