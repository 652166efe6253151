"""Crossref's fr:program, with a fundgroup a funder."""

from collections.abc import Iterator

from lxml import etree

from grantline.exports.markup import Element, child, xml_deposit
from grantline.exports.target import deposited
from grantline.records import Funder, Record

_NAMESPACE = "http://www.crossref.org/fundref.xsd"


def _fragments(record: Record) -> Iterator[Element]:
    if not (grants := deposited(record)):
        return
    program = etree.Element(f"{{{_NAMESPACE}}}program", name="fundref", nsmap={"fr": _NAMESPACE})
    groups: dict[str, Element] = {}
    for grant, funder in grants:
        key = funder["fundref"] or funder["ror"] or funder["name"]
        if key not in groups:
            groups[key] = _fundgroup(program, funder)
        _assertion(groups[key], "award_number", grant["number"])
    yield program


def _fundgroup(program: Element, funder: Funder) -> Element:
    group = _assertion(program, "fundgroup")
    if funder["ror"] and not funder["fundref"]:
        _assertion(group, "ror", funder["ror"])  # It stands in place of the name.
        return group
    name = _assertion(group, "funder_name", funder["name"])
    if funder["fundref"]:  # Beside the name, it would count as a second funder.
        _assertion(name, "funder_identifier", f"https://doi.org/{funder['fundref']}")
    return group


def _assertion(parent: Element, name: str, text: str | None = None) -> Element:
    return child(parent, f"{{{_NAMESPACE}}}assertion", text, {"name": name})


TARGET = xml_deposit(_fragments)
