"""JATS's funding-group, as JATS4R recommends it: one funder and one award a group."""

from collections.abc import Iterator

from lxml import etree

from grantline.exports.markup import Element, child, xml_deposit
from grantline.exports.target import deposited
from grantline.records import Record


def _fragments(record: Record) -> Iterator[Element]:
    if not (grants := deposited(record)):
        return
    funding = etree.Element("funding-group")
    for grant, funder in grants:
        award = child(funding, "award-group")
        source = child(
            award, "funding-source", attributes={"country": funder["country"]} if funder["country"] else None
        )
        wrap = child(source, "institution-wrap")
        child(wrap, "institution", funder["name"])
        for kind, identifier in (("doi", funder["fundref"]), ("ror", funder["ror"])):
            if identifier:
                child(wrap, "institution-id", identifier, {"institution-id-type": kind})
        child(award, "award-id", grant["number"])
    yield funding


TARGET = xml_deposit(_fragments)
