"""Reads a local worker's metrics and health pages."""

import http.client
from contextlib import closing

from grantline.local.ports import LOOPBACK


def http_get(port: int, path: str) -> tuple[int | None, str]:
    """The status and body of a page on loopback, or (None, "") while nothing answers there."""
    try:
        with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=10)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace")
    except (OSError, http.client.HTTPException):
        return None, ""
