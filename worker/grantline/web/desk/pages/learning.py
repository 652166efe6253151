"""Where admins see whether it is time to run `grantline learn`."""

from fastapi import APIRouter, Request, Response

from grantline.ledger.desk.learning import LATEST_VERDICTS, backlog
from grantline.web.desk.rendering import page
from grantline.web.desk.session import User
from grantline.web.services import Using

router = APIRouter()


@router.get("/learning")
def learning(request: Request, services: Using, user: User) -> Response:
    return page(request, "learning.html", backlog=backlog(services.ledger, user), latest=LATEST_VERDICTS)
