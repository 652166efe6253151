"""Templates → pages, and errors → pages for those who asked with a browser."""

from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import jinja2
import orjson
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from grantline.exports.wording import people
from grantline.ledger.accounts import Account, Role
from grantline.web.desk import session, wording

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self';"
    " base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "same-origin"}
_SECTIONS = (
    ("/review", "Review", (Role.INDEXER, Role.ADMIN)),
    ("/triage", "Triage", (Role.INDEXER, Role.ADMIN)),
    ("/uploads", "Uploads", (Role.PUBLISHER, Role.ADMIN)),
    ("/articles", "Articles", tuple(Role)),
    ("/check", "Tags", tuple(Role)),
    ("/overview", "Overview", (Role.INDEXER, Role.ADMIN)),
    ("/learning", "Learning", (Role.ADMIN,)),
    ("/people", "People", (Role.ADMIN,)),
)
_HEADINGS = {403: "That is not allowed", 404: "Nothing is here", 503: "The desk cannot answer just now"}


def address(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False
)
_templates.globals.update(address=address, wording=wording)
_templates.filters.update(people=people, sentence=wording.sentence, counted=wording.counted)


def sections_for(account: Account) -> list[tuple[str, str]]:
    return [(path, name) for path, name, roles in _SECTIONS if account.role in roles]


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    user = getattr(request.state, "user", None)
    shared = {
        "request": request,
        "user": user,
        "sections": sections_for(user) if user else [],
        "csrf_token": session.csrf_token(request.cookies.get(session.COOKIE, "")),
    }
    return HTMLResponse(_templates.get_template(template).render(shared | values), status, _HEADERS)


def see_other(path: str, **query: object) -> Response:
    return RedirectResponse(address(path, **query), HTTPStatus.SEE_OTHER)


def show_errors_as_pages(app: FastAPI) -> None:
    for kind, respond in list(app.exception_handlers.items()):
        app.add_exception_handler(kind, _as_page(respond))
    app.add_exception_handler(session.NotSignedIn, _to_login)


def _as_page(respond: Any) -> Any:
    async def handle(request: Request, error: Exception) -> Any:
        problem = await respond(request, error)
        if request.url.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
            return problem
        fields = orjson.loads(problem.body)
        heading = _HEADINGS.get(problem.status_code, "That did not work")
        return page(request, "error.html", problem.status_code, heading=heading, detail=fields["detail"])

    return handle


async def _to_login(request: Request, _error: Exception) -> Response:
    is_worth_return = request.method == "GET" and request.url.path != "/"
    return see_other("/login", next=is_worth_return and f"{request.url.path}?{request.url.query}".rstrip("?"))
