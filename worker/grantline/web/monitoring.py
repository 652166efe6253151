"""The routes that need no token, and what is done for every request."""

import time

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grantline.ledger.metrics import LedgerMetrics
from grantline.web.problems import problem
from grantline.web.services import Using

router = APIRouter(include_in_schema=False)

# Unless a response has its own. An exported page holds publishers' text, so a browser is to run nothing of it.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
}


@router.get("/healthz")
async def health(services: Using) -> Response:
    """An outage of Kafka or the database does not fail it, since a restart would mend neither."""
    return PlainTextResponse("ok\n") if services.is_alive() else problem(503, "the ledger's thread stands still")


@router.get("/readyz")
def readiness(services: Using) -> Response:
    """It stays ready while Kafka is down, since it can still be read."""
    return PlainTextResponse("ok\n") if services.ledger.is_usable() else problem(503, "the ledger is being built")


@router.get("/metrics")
def metrics(services: Using) -> Response:
    return Response(generate_latest(services.metrics.registry), media_type=CONTENT_TYPE_LATEST)


class Observer:
    """Middleware that counts and times each response, and gives it cautious headers."""

    def __init__(self, app: ASGIApp, metrics: LedgerMetrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                self._count(scope, message["status"], started)
            await send(message)

        try:
            await self._app(scope, receive, observed)
        except Exception:
            self._count(scope, 500, started)
            raise

    def _count(self, scope: Scope, status: int, started: float) -> None:
        route = getattr(scope.get("route"), "path_format", "other")
        self._metrics.requests.labels(route, status).inc()
        if scope.get("method") == "GET" and route.startswith("/api/"):
            self._metrics.request_seconds.observe(time.perf_counter() - started)
