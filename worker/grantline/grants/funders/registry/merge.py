"""Joins what several dumps say into one entry for each funder.

The two registries cut the world differently. Crossref gives a programme an id of its own, and ROR lists that id in the
record of the body that runs it. So several entries may have one ROR id, and only one of them is that organization.
"""

from collections import defaultdict
from collections.abc import Iterable

from grantline.grants.funders.registry.entry import Entry, combined, identifier_of, key_hash
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import words_of

_REGIONS = frozenset({"province", "municipality", "autonomou", "city"})  # as stems


def merge(accounts: Iterable[Entry]) -> list[Entry]:
    """Where two accounts of a funder disagree, the earlier stands."""
    merged: dict[str, Entry] = {}
    for account in accounts:
        identifier = identifier_of(account)
        merged[identifier] = combined(merged[identifier], account) if identifier in merged else account
    by_ror: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in merged.values():
        if entry.name:
            by_ror[entry.ror or identifier_of(entry)].append(entry)
    return _with_successors([entry for sharing in by_ror.values() for entry in _one_organization(sharing)])


def _one_organization(sharing: list[Entry]) -> list[Entry]:
    """Of the entries with one ROR id, one takes what ROR says of it. The others are its duplicates or are folded."""
    record = next((entry for entry in sharing if not entry.fundref), Entry(""))
    registered = [entry for entry in sharing if entry.fundref]
    if not registered:
        return sharing
    parents = {entry.parent for entry in registered}
    chosen = max(
        registered,
        key=lambda entry: (_share_a_name(entry, record), entry.fundref in parents, not entry.retired, entry.weight),
    )
    is_the_record = len(registered) == 1 or _share_a_name(chosen, record)
    owner = combined(chosen, record) if is_the_record else chosen
    return [owner, *(_beside(entry, owner) for entry in registered if entry is not chosen)]


def _beside(entry: Entry, owner: Entry) -> Entry:
    if _share_a_name(entry, owner):
        return entry
    stems = set(entry.keys[0].split()) if entry.keys else set()
    names_owner = any(" " in key and set(key.split()) <= stems for key in owner.keys)
    if stems & _REGIONS and not names_owner and _REGIONS.isdisjoint(" ".join(owner.keys).split()):
        return entry._replace(ror=None)  # ROR lists China's provincial foundations under the national one
    is_programme = names_owner or any(word.role is Role.PROJECT for word in words_of(entry.name))
    is_orphan = entry.parent is None and owner.parent != entry.fundref
    return entry._replace(folded=True, parent=owner.fundref if is_programme and is_orphan else entry.parent)


def _with_successors(entries: list[Entry]) -> list[Entry]:
    """A retired id that names no successor was mostly a duplicate: of the current funder with its name and country."""
    current = {
        (entry.country, key_hash(key)): entry
        for entry in sorted(entries, key=lambda entry: entry.weight)
        for key in entry.keys
        if not entry.retired and " " in key
    }

    def successor(entry: Entry) -> str | None:
        twins = (current.get((entry.country, key_hash(key))) for key in entry.keys if entry.country)
        return entry.successor or next((twin.fundref for twin in twins if twin), None)

    return [entry._replace(successor=successor(entry)) if entry.retired else entry for entry in entries]


def _share_a_name(one: Entry, other: Entry) -> bool:
    return not {key_hash(key) for key in one.keys}.isdisjoint(map(key_hash, other.keys))
