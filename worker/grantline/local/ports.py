"""Loopback ports."""

import random
import socket

LOOPBACK = "127.0.0.1"
USUAL_PORT = 9092
# Below the ports that systems give to outgoing connections, one of which could take a restarting broker's.
_CANDIDATES = range(20_000, 32_768)
_handed_out: set[int] = set()


def is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


def free_port(preferred: int | None = None) -> int:
    """A port that nothing listens on, and that this process has not been given before."""
    port = preferred
    while port is None or port in _handed_out or not is_free(port):
        port = random.SystemRandom().choice(_CANDIDATES)
    _handed_out.add(port)
    return port
