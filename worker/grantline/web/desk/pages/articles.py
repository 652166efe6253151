"""Search, an article's page and a funder's page."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response

from grantline.answers.answer import Answer, as_record
from grantline.grants.funders.registry.entry import identifier_of
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.ledger.articles import Search, get_answer, history, search
from grantline.ledger.desk.changes import changes_by_verdict
from grantline.ledger.errors import NotFound
from grantline.ledger.settling.terms import funder_query, funder_terms
from grantline.records import Funder, ListedAward, Recipient
from grantline.web.api.exchange import AnyState, Label
from grantline.web.desk import cases
from grantline.web.desk.pages.downloads import offers
from grantline.web.desk.rendering import page, see_other
from grantline.web.desk.session import User
from grantline.web.services import Using

router = APIRouter()

_MOST_FUNDERS = 5
_DOI_PREFIXES = ("https://doi.org/", "http://dx.doi.org/", "doi:")

After = Annotated[int, Query(ge=0, lt=2**63)]


class Support(NamedTuple):
    """What one funder gave to one article. The number is None where it is credited without one."""

    number: str | None
    funder: Funder
    recipients: list[Recipient]
    is_accepted: bool
    answer: Answer
    listed: ListedAward | None = None


@router.get("/articles")
def search_page(
    request: Request,
    services: Using,
    user: User,
    q: Label = None,
    publisher: Label = None,
    state: AnyState = None,
    after: After = 0,
) -> Response:
    """`q` may be an article's id, a grant's number or a funder, and is tried as each until one finds something."""
    q = q and q.strip()
    for article_id in _spellings(q) if q else ():
        with suppress(NotFound):
            return see_other("/article", id=get_answer(services.ledger, user, article_id)["article_id"])
    entries = default_knowledge_base().search(q, _MOST_FUNDERS) if q else []
    readings = [(q, None), (None, q), *((None, identifier_of(entry)) for entry in entries)]
    for grant, funder in readings:
        wanted = Search(grant, funder, publisher, state)
        if (found := search(services.ledger, user, wanted, after)).answers:
            break
    funders = list(map(cases.of_entry, entries))
    return page(
        request, "articles.html", q=q, wanted=wanted, found=found, after=after, funders=funders, offers=offers()
    )


@router.get("/article")
def article_page(request: Request, services: Using, user: User, id: str) -> Response:
    answer = get_answer(services.ledger, user, id)
    record = as_record(answer)
    return page(
        request,
        "article.html",
        section="/articles",
        answer=answer,
        case=cases.funding_case(answer, []),
        history=history(services.ledger, user, id),
        changes=changes_by_verdict(services.ledger, user, id),
        offers=record and offers(record),
    )


@router.get("/funder")
def funder_page(request: Request, services: Using, user: User, id: str, after: After = 0) -> Response:
    """`id` is a registry's, or the name of a funder that has none."""
    registry, wanted = default_knowledge_base(), Search(funder=id)
    entry, found = registry.get(id), search(services.ledger, user, wanted, after)
    if not (entry or found.answers):
        raise NotFound("no such funder is in the registry or in an article")
    terms = set(funder_query(id))
    supports = [each for answer in found.answers for each in _supports(answer) if terms & funder_terms(each.funder)]
    return page(
        request,
        "funder.html",
        section="/articles",
        name=entry.name if entry else id,
        entry=entry,
        parents=registry.parents(entry) if entry else [],
        supports=sorted(supports, key=lambda each: (each.number is None, each.number or "")),
        wanted=wanted,
        found=found,
        after=after,
        offers=offers(),
    )


def _spellings(text: str) -> list[str]:
    """A DOI is often pasted as a link."""
    bare = next((text[len(prefix) :] for prefix in _DOI_PREFIXES if text.lower().startswith(prefix)), text)
    return list(dict.fromkeys((text, bare)))


def _supports(answer: Answer) -> Iterator[Support]:
    for grant in answer["grants"]:
        for funder in filter(None, (grant["funder"], *grant.get("co_funders", []))):
            recipients, is_accepted = grant.get("recipients", []), grant["status"] == "accepted"
            yield Support(grant["canonical"], funder, recipients, is_accepted, answer, grant.get("award"))
    for credit in answer["funders"]:
        yield Support(None, credit, credit.get("recipients", []), credit.get("status") == "accepted", answer)
