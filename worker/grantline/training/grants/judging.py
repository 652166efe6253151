"""Whether a funder that was found is the one in a label."""

from collections.abc import Iterable

from grantline.evaluation.labels import Label
from grantline.grants.funders.registry.entry import name_key
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.sameness import given_funder, same_funder
from grantline.records import Funder

# What the accepted awards must reach on the held-out documents.
NUMBER_PRECISION = 0.993
PAIR_PRECISION = 0.99


def name_is_right(name: str, funder: Funder | None, knowledge_base: KnowledgeBase) -> bool:
    if funder is None:
        return False
    as_labelled = name_key(name) == name_key(funder["as_written"] or funder["name"])
    return as_labelled or same_funder(given_funder(name, None), funder, knowledge_base)


def labelled_ids(label: Label) -> tuple[str, ...] | None:
    """Every id that would be right, or None where the label does not say."""
    return (label.fundref,) if label.fundrefs is None and label.fundref else label.fundrefs


def id_is_right(ids: Iterable[str] | None, funder: Funder | None, knowledge_base: KnowledgeBase) -> bool:
    if funder is None or funder["fundref"] is None:
        return False
    return any(same_funder(given_funder(None, each, knowledge_base), funder, knowledge_base) for each in ids or ())


def funder_is_right(label: Label, funder: Funder | None, knowledge_base: KnowledgeBase) -> bool:
    """Nothing in it is false. An id is judged by the label's ids where it has them, and all else by its name."""
    if funder and funder["fundref"] and labelled_ids(label) is not None:
        return id_is_right(labelled_ids(label), funder, knowledge_base)
    return label.funder is not None and name_is_right(label.funder, funder, knowledge_base)
