"""Crossref's fr:program, with a fundgroup a funder: as a fragment, or in a resource deposit that is ready to upload."""

import re
import uuid
from collections.abc import Iterator

from lxml import etree

from grantline.errors import UsageError
from grantline.exports.deposits.funding import accepted_awards
from grantline.exports.deposits.markup import DECLARATION, Element, child, element, enveloped, indented
from grantline.exports.target import Options, Purpose, Target
from grantline.records import Funder, Record

_FUNDREF = "http://www.crossref.org/fundref.xsd"
_VERSION = "4.5.0"
_RESOURCES = f"http://www.crossref.org/doi_resources_schema/{_VERSION}"
_BATCH = (
    f'<doi_batch version="{_VERSION}" xmlns="{_RESOURCES}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"\n'
    f'  xsi:schemaLocation="{_RESOURCES} https://www.crossref.org/schemas/doi_resources{_VERSION}.xsd">\n'
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


def fragments(_: Options) -> Target:
    return enveloped(_program)


def resource_deposit(options: Options) -> Target:
    start = f"{DECLARATION}{_BATCH}{indented(_head(options))}<body>\n"
    return Target(start, _fundref_data, "</body>\n</doi_batch>\n", Purpose.REPLACE)


def _head(options: Options) -> Element:
    if not (options.depositor_name and options.depositor_email):
        raise UsageError(
            "a Crossref deposit needs the depositor: give --depositor-name and --depositor-email "
            "(depositor_name and depositor_email in the API and the library)"
        )
    if not _EMAIL.fullmatch(options.depositor_email):
        raise UsageError(f"{options.depositor_email!r} is not an e-mail address, and Crossref sends its report there")
    head = element("head")
    _bounded(head, "doi_batch_id", options.batch_id or f"grantline-{uuid.uuid4()}", 4, 100)
    depositor = child(head, "depositor")
    _bounded(depositor, "depositor_name", options.depositor_name, 1, 130)
    _bounded(depositor, "email_address", options.depositor_email, 6, 200)
    return head


def _bounded(parent: Element, tag: str, text: str, shortest: int, longest: int) -> None:
    if not shortest <= len(text) <= longest:
        raise UsageError(f"Crossref takes {shortest} to {longest} characters as {tag}, not {len(text)}")
    child(parent, tag, text)


def _fundref_data(record: Record) -> str:
    data = element("fundref_data")
    child(data, "doi", record["article_id"])
    data.extend(_program(record))
    return indented(data)


def _program(record: Record) -> Iterator[Element]:
    if not (awards := accepted_awards(record)):
        return
    program = etree.Element(f"{{{_FUNDREF}}}program", name="fundref", nsmap={"fr": _FUNDREF})
    groups: dict[str, Element] = {}
    for award in awards:
        if award.funder_key not in groups:
            groups[award.funder_key] = _fundgroup(program, award.funder)
        if award.own_number:
            _assertion(groups[award.funder_key], "award_number", award.own_number)
        if award.doi:
            _assertion(groups[award.funder_key], "grant_doi", award.doi)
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
    return child(parent, f"{{{_FUNDREF}}}assertion", text, {"name": name})
