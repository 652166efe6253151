"""The application that `serve` runs."""

from fastapi import Depends, FastAPI

from grantline.version import __version__
from grantline.web import desk, monitoring, problems
from grantline.web.api import articles, openapi, submissions, tagging, verdicts
from grantline.web.api.exchange import refuse_misspelt_parameters
from grantline.web.services import Services


def create_app(services: Services) -> FastAPI:
    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(
        title="Grantline", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.services = services
    app.add_middleware(monitoring.Observer, metrics=services.metrics)
    problems.install(app)
    app.include_router(monitoring.router)
    for part in (submissions, articles, verdicts, tagging):
        app.include_router(part.router, dependencies=[Depends(refuse_misspelt_parameters)])
    desk.install(app, services)
    openapi.complete(app)
    return app
