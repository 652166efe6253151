"""Whether a funder that was found is the one in a label, with the directory to say what is part of what."""

from grantline.evaluation.funder_names import same_funder_name
from grantline.evaluation.labels import Label
from grantline.grants.funders.directory import Directory, name_key
from grantline.records import Funder


def name_is_right(name: str, funder: Funder | None, directory: Directory) -> bool:
    if funder is None:
        return False
    if name_key(name) == name_key(funder["as_written"] or funder["name"]):
        return True
    theirs = directory.named(name_key(name.partition("(")[0]))
    ours = [directory.get(funder["fundref"])] if funder["fundref"] else directory.named(name_key(funder["name"]))
    if theirs and any(ours):
        return any(one and directory.alike(one, other) for one in ours for other in theirs)
    return same_funder_name(name, funder) or any(
        _mostly_agree(name, own) for own in (funder["as_written"], funder["name"]) if own
    )


def id_is_right(fundref: str, funder: Funder | None, directory: Directory) -> bool:
    if funder is None or funder["fundref"] is None:
        return False
    ours, theirs = directory.get(funder["fundref"]), directory.get(fundref)
    return directory.alike(ours, theirs) if ours and theirs else fundref == funder["fundref"]


def funder_is_right(label: Label, funder: Funder | None, directory: Directory) -> bool:
    by_id = label.fundref is not None and id_is_right(label.fundref, funder, directory)
    return by_id or (label.funder is not None and name_is_right(label.funder, funder, directory))


def _mostly_agree(one: str, other: str) -> bool:
    """For names that no registry settles: nearly all of the shorter one's words, and most of the longer one's."""
    shorter, longer = sorted((set(name_key(name.partition("(")[0]).split()) for name in (one, other)), key=len)
    shared = len(shorter & longer)
    return shared > 0 and shared >= 0.8 * len(shorter) and shared >= 0.6 * len(longer)
