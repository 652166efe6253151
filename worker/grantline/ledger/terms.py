"""What an answer is found by. Each function for a query gives the terms of which an article needs one."""

from collections.abc import Iterator

from grantline.answers.answer import Answer
from grantline.answers.funders import funder_id
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.grants.numbers.nih import nih_project, parse_nih
from grantline.grants.text.spelling import letters_and_digits
from grantline.records import Funder, Organization


def terms_of(answer: Answer) -> set[str]:
    terms = set()
    for grant in answer["grants"]:
        for number in filter(None, (grant["number"], grant["canonical"], grant.get("doi"))):
            terms.update(_number_terms(number))
    for funder in _funders(answer):
        for body in (funder, *_parents(funder)):
            terms.update(f"funder {each}" for each in (body["fundref"], body["ror"], _folded(body["name"])) if each)
    return terms


def grant_query(number: str) -> list[str]:
    """An NIH number is found with or without its activity code, but a K99 is not the R00 of the same serial."""
    if (parts := parse_nih(number)) is None:
        return [f"number {letters_and_digits(number)}"]
    project = nih_project(parts)
    return [f"nih {parts['activity']} {project}", f"nih {project}"] if parts["activity"] else [f"project {project}"]


def funder_query(funder: str) -> list[str]:
    """By either id, or by its whole name."""
    if (given := funder_id(funder)) is None:
        return [f"funder {_folded(funder)}"]
    # A record may have either id. A programme that ROR folds into its agency shares the agency's.
    entry = default_knowledge_base().get(given)
    ids = {given, *((entry.fundref, None if entry.folded else entry.ror) if entry else ())}
    return [f"funder {each}" for each in ids if each]


def _number_terms(number: str) -> list[str]:
    terms = grant_query(number)[:1]
    if parts := parse_nih(number):
        project = nih_project(parts)
        terms.append(f"project {project}" if parts["activity"] else f"nih {project}")
    return terms


def _funders(answer: Answer) -> Iterator[Funder]:
    for grant in answer["grants"]:
        yield from filter(None, (grant["funder"], *grant.get("co_funders", [])))
    yield from answer["funders"]


def _parents(funder: Funder) -> list[Organization]:
    """The first release's records do not list them."""
    if "parents" in funder:
        return funder["parents"]
    registry = default_knowledge_base()
    entry = registry.get(funder["fundref"] or funder["ror"])
    return registry.funder(entry, None)["parents"] if entry else []


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
