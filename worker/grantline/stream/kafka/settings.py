"""The settings of the Kafka clients, and the deadlines that go with them."""

from typing import Any

MIB = 1 << 20
KAFKA_DEFAULT_MESSAGE_BYTES = MIB
MAX_MESSAGE_BYTES = 64 * MIB

CALL_SECONDS = 10.0
# Articles are processed before their transaction begins, so this covers only the writing.
COMMIT_SECONDS = 8.0
# A large message gets the time that it takes at this rate, but less than the 300 seconds allowed between two polls.
SLOWEST_BYTES_A_SECOND = MIB // 16
MAX_COMMIT_SECONDS = 256.0
# Offsets cannot be read while a dead replica's transaction is open: its timeout, and the broker's sweep after it.
STABLE_OFFSETS_SECONDS = 25.0

# What to ask of a managed cluster that refuses the setting that we would like.
DAY_MS = 86_400_000
LESSER_TOPIC_SETTINGS = {
    "max.message.bytes": [size * MIB for size in (16, 8, 4, 2, 1)],
    "retention.ms": [days * DAY_MS for days in (3650, 365, 90, 30, 7)],
    "delete.retention.ms": [days * DAY_MS for days in (90, 30, 7)],
}

COMMON: dict[str, Any] = {
    "client_id": "grantline",
    "allow_auto_create_topics": False,
    "bootstrap_timeout_ms": 5_000,
    "request_timeout_ms": 15_000,
    "reconnect_backoff_max_ms": 1_000,
    "metadata_max_age_ms": 30_000,  # how soon added partitions are noticed
    "metrics_enabled": False,
}

READER: dict[str, Any] = {
    **COMMON,
    "isolation_level": "read_committed",
    "enable_auto_commit": False,
    "auto_offset_reset": "earliest",
    "fetch_max_bytes": 8 * MIB,
    "max_partition_fetch_bytes": 4 * MIB,  # enough work to outlast a fetch that waits on idle partitions
    "fetch_max_wait_ms": 100,
}

GROUP_CONSUMER: dict[str, Any] = {
    **READER,
    "auto_offset_reset": "none",  # the worker decides, and says so
    # A dead replica's partitions move after this long.
    "session_timeout_ms": 10_000,
    "heartbeat_interval_ms": 1_000,
    # Under light load the broker gathers events for fetch_max_wait_ms, so that they share the cost of a commit.
    "fetch_min_bytes": MIB,
    "fetch_max_wait_ms": 40,  # 100 doubles the latency at half load, to save a sixteenth of the CPU
}


def producer(batch_bytes: int) -> dict[str, Any]:
    return {
        **COMMON,
        "enable_idempotence": True,
        "compression_type": "zstd",
        "max_request_size": MAX_MESSAGE_BYTES + MIB,
        "batch_size": min(batch_bytes, MIB // 4),
        "linger_ms": 1_000,  # every delivery ends with a flush; until then the I/O thread may as well sleep
        "max_block_ms": CALL_SECONDS * 1000,
    }


def transactional_producer(batch_bytes: int) -> dict[str, Any]:
    return {
        **producer(batch_bytes),
        # A dead replica's open transaction holds back readers for this long.
        "transaction_timeout_ms": 10_000,
        # A transaction that follows another at once is told to retry, and sleeps this long.
        "retry_backoff_ms": 20,
    }


def for_a_long_commit(seconds: float) -> dict[str, int]:
    """The library's and the broker's own timeouts, none of which may pass before our deadline."""
    timeout_ms = int(seconds + 2) * 1000
    return {
        "transaction_timeout_ms": timeout_ms,
        "request_timeout_ms": timeout_ms,
        "delivery_timeout_ms": 2 * timeout_ms,
    }
