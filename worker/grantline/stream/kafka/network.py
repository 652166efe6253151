"""Says why a client could not connect, where the library says only "unable to bootstrap"."""

import contextlib
import ssl
from collections.abc import Callable
from functools import partial
from typing import Any

_READ_BYTES = 256 * 1024


class WatchedNetwork:
    """Stands in for the class that the library's `kafka_client` setting names."""

    def __init__(
        self, make_client: Callable[..., Any], lost: type[Exception], final: Callable[[Exception], bool]
    ) -> None:
        """`lost` is the library's error for a lost connection. After a `final` failure, trying again cannot help."""
        self.failure: Exception | None = None
        self._make_client, self._lost, self._final = make_client, lost, final
        self._client: Any = None

    def __call__(self, **config: Any) -> Any:
        self._client = self._make_client(**config)
        manager = self._client._manager
        connect, build_transport = manager._connect, manager._build_transport

        def watched(node: Any, connection: Any, **options: Any) -> Any:
            connection.init_future.add_errback(self._note)
            return connect(node, connection, **options)

        async def with_our_reader(node: Any, **options: Any) -> Any:
            transport = await build_transport(node, **options)
            transport._sock_recv = partial(self._receive, transport._sock)
            return transport

        manager._connect, manager._build_transport = watched, with_our_reader
        return self._client

    def close(self) -> None:
        if self._client:
            with contextlib.suppress(Exception):
                self._client.close()

    def _note(self, failure: Exception) -> None:
        # The first failure says the most, since the last attempt is often cut short by the deadline.
        if self.failure is None or self._final(failure):
            self.failure = failure
        if self._final(failure) and not self._client._manager.bootstrapped:
            self._client._manager.close()

    def _receive(self, socket: Any) -> tuple[bytes, Exception | None]:
        """The library's reader drops an answer that arrives together with a disconnect, as a refused login does.

        It also reads 4 KB at a time, and must win back the interpreter lock after each.
        """
        chunks = []
        try:
            while chunk := socket.recv(_READ_BYTES):
                chunks.append(chunk)
            cause: object = "the broker closed the connection"
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            return b"".join(chunks), None
        except OSError as error:
            cause = error
        return (b"".join(chunks), None) if chunks else (b"", self._lost(cause))  # the next read meets it again
