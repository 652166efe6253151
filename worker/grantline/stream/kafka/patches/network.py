"""Mends the library's connections: they say why they failed, and give a slow answer the time that it needs."""

import contextlib
import ssl
import time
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
        self.overdue: set[object] = set()  # requests whose answers are late, and still arriving
        self._make_client, self._lost, self._final = make_client, lost, final
        self._client: Any = None

    def __call__(self, **config: Any) -> Any:
        self._client = self._make_client(**config)
        manager = self._client._manager
        connect, build_transport = manager._connect, manager._build_transport

        def watched(node: Any, connection: Any, **options: Any) -> Any:
            connection.init_future.add_errback(self._note)
            self._time_out_on_silence(connection)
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

    def _time_out_on_silence(self, connection: Any) -> None:
        """The library allows an answer a fixed time, so a large event on a slow link would be fetched for ever."""
        receive, time_out = connection.data_received, connection._request_timed_out
        seconds, heard = connection.config["request_timeout_ms"] / 1000, float("-inf")

        def received(data: bytes) -> None:
            nonlocal heard
            heard = time.monotonic()
            receive(data)

        def overdue(request: Any, sent_at: float, due_at: float) -> None:
            if request.is_done or heard + seconds <= time.monotonic():
                time_out(request, sent_at, due_at)
                return
            self.overdue.add(request)
            request.add_both(lambda _: self.overdue.discard(request))
            connection.net.call_at(heard + seconds, lambda: overdue(request, sent_at, due_at))

        connection.data_received, connection._request_timed_out = received, overdue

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
