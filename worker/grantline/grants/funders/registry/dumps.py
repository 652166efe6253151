"""Reads a list of funders: ROR's dump, Crossref's Funder Registry in RDF, or JSON Lines with a funder a row.

A dump may speak of one funder several times, and of some by id alone. `merge` puts that together.
"""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from lxml import etree

from grantline.errors import UsageError
from grantline.grants.funders.registry.entry import Entry, distinct_keys, fundref_id, ordered_key, ror_id

_SKOS = "{http://www.w3.org/2004/02/skos/core#}"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
# The RDF file names a country by its GeoNames id. Others are left without one.
_GEONAMES = {
    "6252001": "US", "2635167": "GB", "1814991": "CN", "2921044": "DE", "3017382": "FR", "1861060": "JP",
    "6251999": "CA", "2077456": "AU", "2510769": "ES", "3175395": "IT", "2750405": "NL", "2661886": "SE",
    "2658434": "CH", "2802361": "BE", "3469034": "BR", "1269750": "IN", "1835841": "KR", "2623032": "DK",
    "3144096": "NO", "660013": "FI", "2782113": "AT", "2963597": "IE", "2264397": "PT", "798544": "PL",
}  # fmt: skip


def parse_dump(data: bytes, *, funders_only: bool = False) -> list[Entry]:
    """Most organizations in ROR fund nothing, and `funders_only` leaves those out."""
    text = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        if text.startswith(b"<"):
            entries = list(_from_rdf(text))
        else:
            lines = filter(bytes.strip, text.splitlines())
            rows = orjson.loads(text) if text.startswith(b"[") else map(orjson.loads, lines)
            entries = [entry for row in rows if _is_wanted(row, funders_only) for entry in _from_json(row)]
    except (ValueError, LookupError, TypeError, AttributeError, etree.XMLSyntaxError) as error:
        raise UsageError(f"it is not a ROR dump or a Funder Registry RDF file ({error!r})") from error
    if not entries:
        raise UsageError("it lists no funder")
    return entries


def keys_of(names: Iterable[str]) -> list[str]:
    return distinct_keys(map(ordered_key, names))


def _is_wanted(row: dict[str, Any], funders_only: bool) -> bool:
    ids = row.get("external_ids")
    is_funder = ids is None or "FundRef" in ids or "funder" in map(str.lower, row.get("types", ()))
    return row.get("status") != "withdrawn" and (is_funder or not funders_only)


def _from_json(row: dict[str, Any]) -> list[Entry]:
    if "names" in row:
        names = [name["value"] for name in sorted(row["names"], key=lambda name: "ror_display" not in name["types"])]
        ids = {listed["type"]: listed for listed in row.get("external_ids", ())}.get("fundref", {})
        country = next((place["geonames_details"]["country_code"] for place in row.get("locations", ())), None)
        return _from_ror(row, names, ids, country)
    names = [row["name"], *row.get("aliases", ()), *row.get("acronyms", ())]
    if "external_ids" in row:  # ROR's schema 1
        names += [label["label"] for label in row.get("labels", ())]
        return _from_ror(row, names, row["external_ids"].get("FundRef", {}), row["country"]["country_code"])
    entry = Entry(
        name=row["name"],
        fundref=fundref_id(row.get("fundref")),
        ror=ror_id(row.get("ror") or row.get("id")),
        country=row["country"] if isinstance(row.get("country"), str) else None,
        parent=fundref_id(row.get("parent")) or ror_id(next(iter(row.get("parent_ror", ())), None)),
        weight=1.0 + (row.get("crossref_works") or 0),
        keys=keys_of(names),
        retired=bool(row.get("replaced")),
    )
    return [entry]


def _from_ror(row: dict[str, Any], names: list[str], ids: dict[str, Any], country: str | None) -> list[Entry]:
    """The organization, then the id alone of each programme or forerunner that ROR folds into its record."""
    ror, listed = ror_id(row["id"]), [fundref_id(each) for each in ids.get("all", ())]
    # Several ids with no preferred one leave it open which is the organization's own.
    fundref = fundref_id(ids.get("preferred")) or (listed[0] if len(listed) == 1 else None)
    parents, successors = _relatives(row, "parent"), _relatives(row, "successor")
    organization = Entry(
        name=names[0],
        fundref=fundref,
        ror=ror,
        country=country,
        parent=parents[0] if len(parents) == 1 else None,  # a joint laboratory is part of none of its owners alone
        keys=keys_of(names),
        retired=row.get("status") == "inactive",
        successor=successors[0] if len(successors) == 1 else None,
    )
    return [organization, *(Entry("", other, ror, country) for other in listed if other and other != fundref)]


def _relatives(row: dict[str, Any], kind: str) -> list[str | None]:
    return [ror_id(other["id"]) for other in row.get("relationships", ()) if other["type"].lower() == kind]


def _from_rdf(data: bytes) -> Iterator[Entry]:
    for _, concept in etree.iterparse(io.BytesIO(data), tag=f"{_SKOS}Concept", resolve_entities=False):
        if name := concept.findtext("{*}prefLabel//{*}literalForm"):
            successor = fundref_id(_resource(concept, "isReplacedBy") or _resource(concept, "renamedAs"))
            yield Entry(
                name=name,
                fundref=fundref_id(concept.get(f"{_RDF}about")),
                country=_GEONAMES.get(_resource(concept, "country").rstrip("/").rpartition("/")[2]),
                parent=fundref_id(_resource(concept, "broader")),
                keys=keys_of(label.text or "" for label in concept.iterfind(".//{*}literalForm")),
                retired=successor is not None or _resource(concept, "status").endswith("Deprecated"),
                successor=successor,
            )
        concept.clear()


def _resource(concept: etree._Element, tag: str) -> str:
    child = concept.find(f"{{*}}{tag}")
    return "" if child is None else child.get(f"{_RDF}resource", "")
