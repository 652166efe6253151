"""Tokens for SASL OAUTHBEARER: from an OAuth 2 server, by the client credentials grant, or from a file."""

import base64
import http.client
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote_plus, urlencode, urlsplit
from urllib.request import Request, urlopen

import orjson
from kafka.net.sasl.oauth import AbstractTokenProvider

from grantline.errors import UsageError
from grantline.stream.kafka.ports import BrokerError
from grantline.stream.kafka.settings import CALL_SECONDS

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_USED_SHARE = 0.5  # of a token's life; the broker ends a connection when its token does
_ASSUMED_SECONDS = 60


@dataclass(frozen=True)
class OAuthSettings:
    """Says where tokens come from, and what goes to the broker with them."""

    token_url: str | None = None
    token_file: Path | None = None
    scope: str | None = None
    extensions: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.token_url and self.token_file:
            raise UsageError("give --oauth-token-url or --oauth-token-file, not both")
        if self.token_url:
            try:
                url = urlsplit(self.token_url)
            except ValueError as error:
                raise UsageError(f"--oauth-token-url is not a URL: {error}") from error
            if not (url.scheme == "https" or (url.scheme == "http" and url.hostname in _LOOPBACK)):
                raise UsageError("--oauth-token-url must start with https://, since the client's secret goes there")


class Tokens(AbstractTokenProvider):  # type: ignore[misc]
    """Gives each new connection a token that is still good."""

    def __init__(self, settings: OAuthSettings, client_id: str, secret: str) -> None:
        self._settings, self._client_id, self._secret = settings, client_id, secret
        self._token, self._renew_at = "", float("-inf")
        self._lock = threading.Lock()  # each client logs in on a thread of its own

    def token(self) -> str:
        if path := self._settings.token_file:
            try:
                return path.read_text(encoding="ascii").strip()
            except (OSError, UnicodeDecodeError):
                raise UsageError(f"cannot read a token in {path}") from None
        with self._lock:
            if time.monotonic() >= self._renew_at:
                self._token, seconds = self._fetch()
                self._renew_at = time.monotonic() + seconds * _USED_SHARE
            return self._token

    def extensions(self) -> Mapping[str, str]:
        return self._settings.extensions

    def _fetch(self) -> tuple[str, float]:
        url, scope = self._settings.token_url or "", self._settings.scope
        form = urlencode({"grant_type": "client_credentials", **({"scope": scope} if scope else {})})
        login = base64.b64encode(f"{quote_plus(self._client_id)}:{quote_plus(self._secret)}".encode()).decode()
        request = Request(url, form.encode(), {"Accept": "application/json"})
        request.add_unredirected_header("Authorization", f"Basic {login}")
        try:
            with urlopen(request, timeout=CALL_SECONDS) as response:
                answer = orjson.loads(response.read())
            return answer["access_token"], float(answer.get("expires_in") or _ASSUMED_SECONDS)
        except (OSError, http.client.HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                raise UsageError(f"{url} refused a token to {self._client_id}: {error}") from error
            raise BrokerError(f"cannot get a token from {url}: {error}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(f"{url} answered without an access_token; is it the token endpoint?") from error
