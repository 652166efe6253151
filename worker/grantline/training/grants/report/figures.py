"""The figures that describe a set of results."""

from collections.abc import Sequence

from grantline.evaluation.matching import Matching, Pair
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.text.spelling import letters_and_digits
from grantline.records import Grant
from grantline.training.grants.judging import funder_is_right, id_is_right, labelled_ids, name_is_right


def figures_of(matchings: Sequence[Matching], knowledge_base: KnowledgeBase) -> dict[str, float]:
    """A figure with nothing to count is left out."""
    pairs = [pair for matching in matchings for pair in matching.pairs]
    false = [grant for matching in matchings for grant in matching.false]
    wanted = len(pairs) + sum(len(matching.missed) for matching in matchings)
    accepted, accepted_false = sum(_accepted(pair.found) for pair in pairs), sum(map(_accepted, false))
    named = [
        (_accepted(found), name_is_right(label.funder, found["funder"], knowledge_base))
        for found, label in pairs
        if label.funder
    ]
    accepted_named = [right for is_accepted, right in named if is_accepted]
    accepted_true = [
        funder_is_right(label, found["funder"], knowledge_base)
        for found, label in pairs
        if _accepted(found) and labelled_ids(label) is not None and (label.funder or labelled_ids(label))
    ]
    with_id = [(found["funder"], label) for found, label in pairs if labelled_ids(label) is not None]
    right_ids = sum(id_is_right(labelled_ids(label), funder, knowledge_base) for funder, label in with_id)
    ratios = {
        "precision": (len(pairs), len(pairs) + len(false)),
        "recall": (len(pairs), wanted),
        "f1": (2 * len(pairs), len(pairs) + len(false) + wanted),
        "exact_spelling": (sum(map(_is_exact, pairs)), len(pairs)),
        "accepted_precision": (accepted, accepted + accepted_false),
        "accepted_recall": (accepted, wanted),
        "accepted_pair_precision": (sum(accepted_named), len(accepted_named) + accepted_false),
        "accepted_true": (sum(accepted_true), len(accepted_true) + accepted_false if accepted_true else 0),
        "funder_name": (sum(right for _, right in named), len(named)),
        "funder_id_precision": (right_ids, sum(bool(funder and funder["fundref"]) for funder, _ in with_id)),
        "funder_id_recall": (right_ids, sum(bool(labelled_ids(label)) for _, label in with_id)),
    }
    return {name: round(part / whole, 4) for name, (part, whole) in ratios.items() if whole}


def _accepted(grant: Grant) -> bool:
    return grant["status"] == "accepted"


def _is_exact(pair: Pair) -> bool:
    return letters_and_digits(pair.found["number"]) in map(letters_and_digits, (pair.label.number, *pair.label.also))
