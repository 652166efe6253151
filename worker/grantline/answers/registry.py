"""Funders as a person names them → funders as a record holds them."""

from collections.abc import Callable
from functools import cached_property

from grantline.evaluation.labels import FunderLabel
from grantline.grants.funders.directory import Directory, Entry, name_key
from grantline.grants.funders.registries import fundref_id, ror_id
from grantline.records import Funder, Organization


def funder_id(text: str | None) -> str | None:
    """A Crossref or ROR id in its usual spelling."""
    return fundref_id(text) or ror_id(text and text.lower())


class Registry:
    """Looks funders up. The directory is loaded on first use, since most verdicts only confirm."""

    def __init__(self, load: Callable[[], Directory]) -> None:
        self._load = load

    @cached_property
    def directory(self) -> Directory:
        return self._load()

    def funder(self, label: FunderLabel) -> Funder:
        """An id is taken at its word. A name gets one only if a single registered funder has that name."""
        fundref, ror = fundref_id(label.fundref), ror_id(label.ror) or ror_id(label.fundref)
        entry = self.directory.get(fundref or ror)
        if not (label.fundref or label.ror or label.unregistered):
            entry = self._only(label.name or "")
        if entry is None:
            name = label.name or label.fundref or label.ror or ""
            return Funder(as_written=label.name, name=name, fundref=fundref, ror=ror, country=None, parents=[])
        return Funder(
            as_written=label.name,
            name=entry.name,
            fundref=fundref or entry.fundref,
            ror=entry.ror,
            country=entry.country,
            parents=self._parents(entry),
        )

    def ids(self, given: str) -> set[str]:
        """The same funder's id in the other registry too."""
        entry = self.directory.get(given)
        return {given, *filter(None, (entry.fundref, entry.ror) if entry else ())}

    def lineage(self, funder: Funder) -> list[Organization]:
        """The funder, then the bodies that it is part of. The first release's records do not list those."""
        if "parents" in funder:
            return [funder, *funder["parents"]]
        entry = self.directory.get(funder["fundref"] or funder["ror"])
        return [funder, *(self._parents(entry) if entry else [])]

    def _only(self, name: str) -> Entry | None:
        entries = [entry for entry in self.directory.named(name_key(name)) if name_key(entry.name) == name_key(name)]
        return entries[0] if len(entries) == 1 else None

    def _parents(self, entry: Entry) -> list[Organization]:
        parents = filter(None, map(self.directory.get, self.directory.lineage(entry.fundref)[1:]))
        return [Organization(name=parent.name, fundref=parent.fundref, ror=parent.ror) for parent in parents]
