"""The overview: the queue, the share that needs nobody, and audited precision."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from grantline.ledger.desk.overview import overview
from grantline.ledger.desk.queues import Filters, choices, count_waiting
from grantline.web.desk.rendering import page
from grantline.web.desk.session import User
from grantline.web.services import Using

router = APIRouter()


@router.get("/overview")
def overview_page(
    request: Request, services: Using, user: User, days: Annotated[int, Query(ge=2, le=366)] = 30
) -> Response:
    return page(
        request,
        "overview.html",
        days=days,
        round_up=_round_up,
        overview=overview(services.ledger, user, days),
        reasons=choices(services.ledger, user, "funding").reasons,
        waiting=count_waiting(services.ledger, "funding", Filters(), most=None),
    )


def _round_up(count: int) -> int:
    """The top of an axis: a round number whose half is whole."""
    power: int = 10 ** (len(str(count)) - 1)
    return next(top for top in (2 * power, 4 * power, 6 * power, 8 * power, 10 * power) if top >= count)
