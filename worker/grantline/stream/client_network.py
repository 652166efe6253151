"""Says why a client could not connect, where the library says only "unable to bootstrap"."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

_TIMED_OUT = re.compile("timed? ?out", re.IGNORECASE)


class WatchedNetwork:
    """Stands in for the class that the library's `kafka_client` setting names."""

    def __init__(self, make_client: Callable[..., Any]) -> None:
        self.last_failure: Exception | None = None
        self._make_client = make_client
        self._client: Any = None

    def __call__(self, **config: Any) -> Any:
        self._client = self._make_client(**config)
        manager, connect = self._client._manager, self._client._manager._connect

        def watched(node: Any, connection: Any, **options: Any) -> Any:
            connection.init_future.add_errback(self._note)
            return connect(node, connection, **options)

        manager._connect = watched
        return self._client

    def close(self) -> None:
        if self._client:
            with contextlib.suppress(Exception):
                self._client.close()

    def _note(self, failure: Exception) -> None:
        # The last attempt is often cut short by the deadline, which says less than the attempt before it.
        if self.last_failure is None or not _TIMED_OUT.search(str(failure)):
            self.last_failure = failure
