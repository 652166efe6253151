"""What an answer is found by. Each function for a query gives the terms of which an article needs one."""

import re
from collections.abc import Iterator

from grantline.answers.answer import Answer
from grantline.answers.funders import funder_id
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.grants.numbers.nih import nih_project, parse_nih
from grantline.grants.text.spelling import letters_and_digits
from grantline.records import Funder, Organization

_SERIAL = re.compile(r"[0-9]{6,}")  # by which alone a grant is often known: 1234567 for DMS-1234567
_LEADING_WORDS = re.compile(r"^(?:[^\W\d]+\W*\s)+(?=[^\W\d])")


def terms_of(answer: Answer) -> set[str]:
    terms = set()
    for grant in answer["grants"]:
        for number in filter(None, (grant["number"], grant["canonical"], grant.get("doi"))):
            terms.update(_number_terms(number))
    for funder in _funders(answer):
        terms.update(funder_terms(funder))
    return terms


def funder_terms(funder: Funder) -> set[str]:
    bodies = (funder, *_parents(funder))
    return {
        f"funder {each}" for body in bodies for each in (body["fundref"], body["ror"], _folded(body["name"])) if each
    }


def grant_query(number: str) -> list[str]:
    """An NIH number is found with or without its activity code, but a K99 is not the R00 of the same serial."""
    # People put the funder or a label before it, as in "NSF grant DMS-1234567".
    spellings = dict.fromkeys((number, _LEADING_WORDS.sub("", number)))
    if parts := next(filter(None, map(parse_nih, spellings)), None):
        project = nih_project(parts)
        return [f"nih {parts['activity']} {project}", f"nih {project}"] if parts["activity"] else [f"project {project}"]
    whole = letters_and_digits(number)
    return [f"serial {whole}", *(f"number {letters_and_digits(each)}" for each in spellings)]


def funder_query(funder: str) -> list[str]:
    """By either id, or by its whole name."""
    if (given := funder_id(funder)) is None:
        return [f"funder {_folded(funder)}"]
    # A record may have either id. A programme that ROR folds into its agency shares the agency's.
    entry = default_knowledge_base().get(given)
    ids = {given, *((entry.fundref, None if entry.folded else entry.ror) if entry else ())}
    return [f"funder {each}" for each in ids if each]


def _number_terms(number: str) -> list[str]:
    if parts := parse_nih(number):
        project = nih_project(parts)
        coded = f"nih {parts['activity']} {project}" if parts["activity"] else f"nih {project}"
        return [f"project {project}", coded, *(f"serial {serial}" for serial in _SERIAL.findall(project))]
    whole = letters_and_digits(number)
    return [f"number {whole}", *(f"serial {serial}" for serial in _SERIAL.findall(number) if serial != whole)]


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
