"""The library's producer, made to return only once the broker has what it was given."""

import contextlib
import time
from collections.abc import Mapping, Sequence
from typing import Any

from kafka import errors
from kafka.structs import OffsetAndMetadata, TopicPartition

from grantline.stream.kafka import settings
from grantline.stream.kafka.failures import translated
from grantline.stream.kafka.messages import Checkpoint, Outgoing, Partition
from grantline.stream.kafka.ports import BrokerError, Membership, TooLarge


class Producer:
    """Delivers messages, plainly or in transactions."""

    def __init__(self, client: Any, commit_seconds: float = settings.COMMIT_SECONDS) -> None:
        self._client, self._commit_seconds = client, commit_seconds

    def deliver(self, messages: Sequence[Outgoing], seconds: float) -> list[tuple[Partition, int]]:
        """Says where each message landed, once the broker has acknowledged all, which flush() does not promise."""
        deadline = time.monotonic() + seconds
        with translated("deliver messages"):
            sent = [self._client.send(m.topic, m.value, m.key, list(m.headers), m.partition) for m in messages]
            self._client.flush(_left(deadline))
            for message, future in zip(messages, sent, strict=True):
                if isinstance(future.exception, errors.MessageSizeTooLargeError):
                    raise TooLarge(message)
            landed = [future.get(_left(deadline)) for future in sent]
        return [(Partition(each.topic, each.partition), each.offset) for each in landed]

    def commit(
        self, messages: Sequence[Outgoing], offsets: Mapping[Partition, Checkpoint], membership: Membership
    ) -> None:
        deadline = time.monotonic() + self._commit_seconds
        transaction = self._client._transaction_manager
        with contextlib.ExitStack() as on_failure, translated("commit a transaction"):
            # The offsets of a failed transaction would ride along with this producer's next one.
            on_failure.callback(self.close)
            self._client.begin_transaction()
            self.deliver(messages, _left(deadline))
            if offsets:
                theirs = {TopicPartition(*p): OffsetAndMetadata(at.offset, at.metadata) for p, at in offsets.items()}
                self._await(transaction.send_offsets_to_transaction(theirs, membership), deadline)
            self._await(transaction.begin_commit(), deadline)
            on_failure.pop_all()

    def _await(self, request: Any, deadline: float) -> None:
        """The public calls do just this, but wait for ever."""
        self._client._sender.wakeup()
        if not request.wait(_left(deadline) * 1000):
            raise BrokerError("the transaction coordinator did not answer in time")

    def close(self) -> None:
        """Drops whatever is unsent. The public close() flushes first, and leaves its thread running if that fails."""
        self._client._closed = True
        self._client._unregister_cleanup()
        with contextlib.suppress(Exception):
            self._client._sender.force_close()


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.001)
