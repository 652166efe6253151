"""Funders as a person names them → funders as a record holds them."""

import re

from grantline.evaluation.labels import FunderLabel
from grantline.grants.funders.registry.entry import Entry, fundref_id, name_key, ror_id
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.records import Funder

_ANY_FUNDREF = re.compile(r"10\.13039/[0-9]+")


def funder_id(text: str | None) -> str | None:
    """A Crossref or ROR id in its usual spelling."""
    return _fundref(text) or ror_id(text and text.lower())


def funder_of(label: FunderLabel) -> Funder:
    """An id is taken at its word. A name alone gets one only if a single registered funder is called that."""
    registry = default_knowledge_base()
    fundref, ror = _fundref(label.fundref), ror_id(label.ror) or ror_id(label.fundref)
    entry = registry.get(fundref or ror)
    if not (label.fundref or label.ror or label.unregistered):
        entry = _only(label.name or "")
    if entry:
        return registry.funder(entry, label.name)
    name = label.name or label.fundref or label.ror or ""
    return Funder(as_written=label.name, name=name, fundref=fundref, ror=ror, country=None, parents=[])


def is_named(funder: Funder, label: FunderLabel) -> bool:
    """Strictly: a person who gives the parent in place of the institute has made a correction."""
    ids = {funder["fundref"], funder["ror"]} - {None}
    if given := funder_id(label.fundref) or funder_id(label.ror):
        return given in ids
    names = {name.casefold() for name in (funder["name"], funder["as_written"]) if name}
    return (label.name or "").casefold() in names and not (label.unregistered and ids)


def _fundref(text: str | None) -> str | None:
    """A person's word is taken for any DOI of the registry, also one of a range that it did not use before."""
    found = _ANY_FUNDREF.search(text or "")
    return found[0] if found else fundref_id(text)


def _only(name: str) -> Entry | None:
    registry, key = default_knowledge_base(), name_key(name)
    namesakes = registry.named(key)
    exact = [entry for entry in namesakes if name_key(entry.name) == key]
    return exact[0] if len(exact) == 1 and all(registry.alike(exact[0], each) for each in namesakes) else None
