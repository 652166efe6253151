"""MEDLINE's DataBankList and GrantList."""

import re
from collections.abc import Iterator

from iso3166 import countries_by_alpha2
from lxml import etree

from grantline.exports.markup import Element, child, xml_deposit
from grantline.exports.target import deposited, held_back
from grantline.grants.numbers.institutes import INSTITUTES
from grantline.records import Funder, Grant, Record

# An office without an id is listed under its agency's, and ahead of the agency, which therefore wins here.
_AGENCIES = {institute.fundref: institute.agency for institute in INSTITUTES.values() if institute.fundref}
# Where MEDLINE's name for a country is not ISO 3166's.
_COUNTRIES = {
    "BO": "Bolivia",
    "CZ": "Czech Republic",
    "GB": "United Kingdom",
    "IR": "Iran",
    "KR": "Korea (South)",
    "MD": "Moldova",
    "RU": "Russia (Federation)",
    "TW": "Taiwan",
    "TZ": "Tanzania",
    "US": "United States",
    "VE": "Venezuela",
    "VN": "Vietnam",
}
_RANGE = re.compile(r" ?(?:[-‐‑–—~]|to|through) ?[A-Z_]*\d")


def _fragments(record: Record) -> Iterator[Element]:
    if record["databanks"]:
        yield _databank_list(record)
    if grants := deposited(record):
        grant_list = etree.Element("GrantList", CompleteYN="N" if held_back(record) else "Y")
        for grant, funder in grants:
            entry = child(grant_list, "Grant")
            for tag, text in zip(("GrantID", "Acronym", "Agency", "Country"), _fields(grant, funder), strict=True):
                if text:
                    child(entry, tag, text)
        yield grant_list


def _fields(grant: Grant, funder: Funder) -> tuple[str, str | None, str, str | None]:
    code = grant["nih"]["institute"] if grant["nih"] else None
    institute = INSTITUTES.get(code or "")
    # Other funders use NIH's shapes too, so the code speaks only where the funder agrees with it.
    if institute and (funder["name"] == institute.name or funder["fundref"] in _AGENCIES):
        return grant["canonical"], code, institute.agency, _COUNTRIES["US"]
    return grant["number"], None, _AGENCIES.get(funder["fundref"] or "", funder["name"]), _country(funder["country"])


def _country(code: str | None) -> str | None:
    if code not in countries_by_alpha2:
        return None
    return _COUNTRIES.get(code, countries_by_alpha2[code].name)


def _databank_list(record: Record) -> Element:
    # Of a range, the record holds only the two ends.
    has_range = any(_RANGE.match(each["evidence"]["sentence"], each["evidence"]["end"]) for each in record["databanks"])
    databank_list = etree.Element("DataBankList", CompleteYN="N" if has_range else "Y")
    accession_lists: dict[str, Element] = {}
    for databank in record["databanks"]:
        if databank["name"] not in accession_lists:
            entry = child(databank_list, "DataBank")
            child(entry, "DataBankName", databank["name"])
            accession_lists[databank["name"]] = child(entry, "AccessionNumberList")
        child(accession_lists[databank["name"]], "AccessionNumber", databank["accession"])
    return databank_list


TARGET = xml_deposit(_fragments)
