"""What the routes work with, and who is asking."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from anyio import CapacityLimiter
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from grantline.ledger.accounts import Account, authenticate
from grantline.ledger.ledger import Ledger
from grantline.ledger.metrics import LedgerMetrics
from grantline.ledger.sync.sender import Sender

MAX_UPLOAD_MIB = 512
_UPLOADS_AT_ONCE = 8


@dataclass
class Services:
    """One server's parts."""

    ledger: Ledger
    sender: Sender
    metrics: LedgerMetrics
    is_alive: Callable[[], bool] = lambda: True
    max_upload_bytes: int = MAX_UPLOAD_MIB << 20
    # Knows the account of a request that has no token, such as a browser's.
    recognize: Callable[[Request], Account | None] = lambda _request: None
    # Uploads have threads of their own, so those that wait for Kafka leave the others to readers.
    upload_threads: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(_UPLOADS_AT_ONCE))


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Using = Annotated[Services, Depends(_services)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def _caller(request: Request, services: Using, bearer: _Bearer) -> Account:
    account = authenticate(services.ledger.database, bearer.credentials) if bearer else services.recognize(request)
    if account is None:
        detail = "send `Authorization: Bearer TOKEN` with a live token; `grantline users add` makes one"
        raise HTTPException(401, detail, headers={"WWW-Authenticate": "Bearer"})
    return account


Caller = Annotated[Account, Depends(_caller)]
