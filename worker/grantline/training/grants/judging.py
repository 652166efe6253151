"""Whether a funder that was found is the one in a label."""

from grantline.evaluation.labels import Label
from grantline.grants.funders.registry.entry import name_key
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.sameness import given_funder, same_funder
from grantline.records import Funder


def name_is_right(name: str, funder: Funder | None, directory: KnowledgeBase) -> bool:
    if funder is None:
        return False
    as_labelled = name_key(name) == name_key(funder["as_written"] or funder["name"])
    return as_labelled or same_funder(given_funder(name, None), funder, directory)


def id_is_right(fundref: str, funder: Funder | None, directory: KnowledgeBase) -> bool:
    if funder is None or funder["fundref"] is None:
        return False
    return same_funder(given_funder(None, fundref, directory), funder, directory)


def funder_is_right(label: Label, funder: Funder | None, directory: KnowledgeBase) -> bool:
    by_id = label.fundref is not None and id_is_right(label.fundref, funder, directory)
    return by_id or (label.funder is not None and name_is_right(label.funder, funder, directory))
