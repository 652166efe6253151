"""The acronym, agency and country under which MEDLINE lists an award. The strings are NLM's own."""

from typing import NamedTuple

from iso3166 import countries_by_alpha2

from grantline.exports.deposits.funding import Award
from grantline.grants.numbers.institutes import HHS, INSTITUTES, NIH
from grantline.grants.text.spelling import letters_and_digits
from grantline.records import Funder

_US, _INTERNATIONAL = "United States", "International"
_EUROPEAN_COMMISSION = "10.13039/501100000780"


class Agency(NamedTuple):
    """A funder as MEDLINE names it."""

    acronym: str | None
    name: str
    country: str | None


# acronym | agency | country | Funder Registry ids
# NLM lists the grants of the NIHR under the department that pays for it.
_TABLE = """
NH | NIH HHS | United States | 100000002
CC | CDC HHS | United States | 100000030
HRSA | HRSA HHS | United States | 100000102
SU | SAMHSA HHS | United States | 100000058
ACL | ACL HHS | United States | 100006307
VA | VA | United States | 100000738
 | PHS HHS | United States | 100007197
AHA | American Heart Association-American Stroke Association | United States | 100000968
ALZ | Alzheimer's Association | United States | 100000957
DRCRF | Damon Runyon Cancer Research Foundation | United States | 100001021
HHMI | Howard Hughes Medical Institute | United States | 100000011
KOMEN | Susan G. Komen | United States | 100009634 100000869
MRA | Melanoma Research Alliance | United States | 100005190
PCORI | Patient-Centered Outcomes Research Institute | United States | 100006093
AMS_ | Academy of Medical Sciences | United Kingdom | 501100000691
ARC_ | Arthritis Research UK | United Kingdom | 501100000341
BB_ | Biotechnology and Biological Sciences Research Council | United Kingdom | 501100000268
BHF_ | British Heart Foundation | United Kingdom | 501100000274
CRUK_ | Cancer Research UK | United Kingdom | 501100000289
CSO_ | Chief Scientist Office | United Kingdom | 501100000589 100014589
DH_ | Department of Health | United Kingdom | 501100000276 501100000272
MNDA_ | Motor Neurone Disease Association | United Kingdom | 501100000406
MQ_ | MQ: Transforming Mental Health | United Kingdom | 501100008162 100011705
MRC_ | Medical Research Council | United Kingdom | 501100000265
MSS_ | Multiple Sclerosis Society | United Kingdom | 501100000381
NC3RS_ | National Centre for the Replacement, Refinement and Reduction of Animals in Research | United Kingdom \
| 501100000849 501100010757
PUK_ | Parkinson's UK | United Kingdom | 501100000304
WT_ | Wellcome Trust | United Kingdom | 100010269 100004440
CAPMC | CIHR | Canada | 501100000024
FWF_ | Austrian Science Fund FWF | Austria | 501100002428
SFI_ | Science Foundation Ireland | Ireland | 501100001602
SNSF_ | Swiss National Science Foundation | Switzerland | 501100001711
ZONMW_ | ZonMw | Netherlands | 501100001826
ERC_ | European Research Council | International | 501100000781 100010663 100011199 100019180
WHO_ | World Health Organization | International | 100004423
"""
_INTRAMURAL = Agency("ImNIH", "Intramural NIH HHS", _US)
# A contract's number opens with the office that let it. These offices serve one institute each.
_CONTRACT_OFFICES = {
    "HHSN261": "CA",
    "75N91": "CA",
    "HHSN268": "HL",
    "75N92": "HL",
    "HHSN272": "AI",
    "75N93": "AI",
    "HHSN269": "CL",
}
# Where MEDLINE's name for a country is not ISO 3166's.
_COUNTRIES = {
    "BO": "Bolivia",
    "CZ": "Czech Republic",
    "GB": "United Kingdom",
    "IR": "Iran",
    "KR": "Republic of Korea",
    "MD": "Moldova",
    "RU": "Russia (Federation)",
    "TW": "Taiwan",
    "TZ": "Tanzania",
    "US": _US,
    "VE": "Venezuela",
    "VN": "Vietnam",
}


def _of_code(code: str) -> Agency:
    return Agency(code, INSTITUTES[code].agency, _US)


def _read_table() -> dict[str, Agency]:
    by_id: dict[str, Agency] = {}
    for code, institute in INSTITUTES.items():  # An institute's main code is its first.
        if institute.fundref:
            by_id.setdefault(institute.fundref, _of_code(code))
    for row in _TABLE.strip().splitlines():
        acronym, name, country, ids = (cell.strip() for cell in row.split("|"))
        by_id |= {f"10.13039/{number}": Agency(acronym or None, name, country) for number in ids.split()}
    return by_id


AGENCIES = _read_table()
_HEALTH_SERVICE = {"10.13039/100007197", *(institute.fundref for institute in INSTITUTES.values() if institute.fundref)}


def listing(award: Award) -> tuple[str | None, Agency]:
    """The award's number as MEDLINE spells it, and its agency."""
    funder, grant = award.funder, award.grant
    # Other funders use NIH's shapes too, so the code in a number speaks only where the funder agrees with it.
    if grant and (parts := grant["nih"]) and _may_use_code(funder, parts["institute"]):
        agency = _of_code(parts["institute"])
        is_intramural = (parts["activity"] or "").startswith("Z") and agency.name.endswith("NIH HHS")
        return grant["canonical"], _INTRAMURAL if is_intramural else agency
    if award.number and funder["fundref"] in (NIH, HHS):
        for office, code in _CONTRACT_OFFICES.items():
            if letters_and_digits(award.number).startswith(office):
                return award.number, _of_code(code)
    return award.number, AGENCIES.get(funder["fundref"] or "") or Agency(None, funder["name"], _country(funder))


def _may_use_code(funder: Funder, code: str) -> bool:
    return code in INSTITUTES and (funder["name"] == INSTITUTES[code].name or _is_within(funder, _HEALTH_SERVICE))


def _is_within(funder: Funder, ids: set[str]) -> bool:
    return any(body["fundref"] in ids for body in (funder, *funder.get("parents", [])))


def _country(funder: Funder) -> str | None:
    if _is_within(funder, {_EUROPEAN_COMMISSION}):  # The registries place its bodies where their offices are.
        return _INTERNATIONAL
    code = funder["country"]
    return _COUNTRIES.get(code, countries_by_alpha2[code].name) if code in countries_by_alpha2 else None
