"""The review desk: the pages that people use in a browser.

Most pages are a route in `pages/` that asks the ledger and fills one of the `templates/`. The two review screens are
drawn in the browser by the modules of `static/review/`, from the `cases` that `pages/review` deals them. Verdicts and
uploads go to the API's own routes, which know the browser by its `session`.
"""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from grantline.web.desk import rendering, session
from grantline.web.desk.pages import articles, downloads, learning, login, overview, people, review, uploads
from grantline.web.services import Services

PAGES = (login, review, articles, downloads, uploads, overview, learning, people)


def install(app: FastAPI, services: Services) -> None:
    """After the API's handlers of errors, which it wraps."""
    services.recognize = session.recognize
    rendering.show_errors_as_pages(app)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for page in PAGES:
        app.include_router(page.router, include_in_schema=False)
