"""JATS's funding-group, as JATS4R recommends it, as far as a version allows: one funder and one award a group."""

from collections.abc import Iterator

from lxml import etree

from grantline.errors import UsageError
from grantline.exports.deposits.funding import Award, accepted_awards
from grantline.exports.deposits.jats_version import JatsVersion
from grantline.exports.deposits.markup import Element, child, element, enveloped, legal
from grantline.exports.target import Options, Target
from grantline.records import Funder, Organization, Recipient, Record

XLINK = "http://www.w3.org/1999/xlink"
_REGISTRY = {"vocab": "open-funder-registry", "vocab-identifier": "10.13039/open_funder_registry"}


def fragments(options: Options) -> Target:
    version = JatsVersion.parse(options.jats_version)
    if not version.has_funding_group:
        raise UsageError(f"NLM {options.jats_version} has no funding-group; `grantline tag` writes its older markup")

    def funding(record: Record) -> Iterator[Element]:
        if awards := accepted_awards(record):
            yield funding_group(awards, version)

    return enveloped(funding)


def funding_group(awards: list[Award], version: JatsVersion) -> Element:
    funding = element("funding-group")
    funding.extend(award_group(award, version) for award in awards)
    return funding


def award_group(award: Award, version: JatsVersion) -> Element:
    group = element("award-group")
    group.append(funding_source(award.funder, version))
    group.extend(award_ids(award, version))
    if version.has_award_name and award.grant and (programme := award.grant.get("programme")):
        child(group, "award-name", programme)
    if version.has_award_name and award.title:  # the two elements came together
        child(group, "award-desc", award.title)
    group.extend(recipient(person, version) for person in award.recipients)
    return group


def funding_source(funder: Funder, version: JatsVersion) -> Element:
    if version.has_institution_wrap:
        source = element("funding-source")
        wrap = child(source, "institution-wrap")
        child(wrap, "institution", funder["name"])
        wrap.extend(institution_ids(funder, version))
    else:
        source = linked_name("funding-source", funder)
    if funder["country"]:
        source.set("country", legal(funder["country"]))
    return source


def institution_ids(funder: Organization, version: JatsVersion) -> Iterator[Element]:
    if funder["fundref"]:
        vocabulary = _REGISTRY if version.has_vocab else {}
        yield element("institution-id", funder["fundref"], {"institution-id-type": "doi", **vocabulary})
    if funder["ror"]:
        yield element("institution-id", funder["ror"], {"institution-id-type": "ror"})


def linked_name(tag: str, funder: Organization) -> Element:
    """Before <institution-id>, a link is the one place for a funder's id."""
    url = funder_url(funder)
    named = etree.Element(tag, {f"{{{XLINK}}}href": legal(url)}, {"xlink": XLINK}) if url else element(tag)
    named.text = legal(funder["name"])
    return named


def funder_url(funder: Organization) -> str | None:
    return f"https://doi.org/{funder['fundref']}" if funder["fundref"] else funder["ror"]


def award_ids(award: Award, version: JatsVersion) -> Iterator[Element]:
    if award.own_number:
        yield element("award-id", award.own_number)
    if award.doi:
        yield award_doi(award.doi, version)


def award_doi(doi: str, version: JatsVersion) -> Element:
    if version.has_award_id_type:
        return element("award-id", doi, {"award-id-type": "doi"})
    return element("award-id", doi, {"specific-use": "doi"} if version.is_jats else None)


def recipient(person: Recipient, version: JatsVersion) -> Element:
    holder = element("principal-award-recipient")
    if person["orcid"] and version.is_jats:
        orcid = person["orcid"].rpartition("/")[2]
        child(holder, "contrib-id", f"https://orcid.org/{orcid}", {"contrib-id-type": "orcid"})
    if not person["surname"]:
        child(holder, "string-name", person["as_written"])
        return holder
    name = child(holder, "name")
    child(name, "surname", person["surname"])
    if person["given_names"]:
        child(name, "given-names", person["given_names"])
    return holder
