"""Starts a server's parts, and stops them in the reverse order."""

import logging
import signal
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import uvicorn

from grantline.errors import UsageError
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.ledger.ledger import Ledger
from grantline.ledger.metrics import LedgerMetrics
from grantline.ledger.store.database import Database
from grantline.ledger.sync.follower import Follower
from grantline.ledger.sync.sender import Sender
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.logs import log
from grantline.web.app import create_app
from grantline.web.services import Services

_DRAIN_SECONDS = 15


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UsageError(f"cannot listen on {host}:{port}: {error.strerror}; choose with --host and --port") from error
    # Connections inherit it. Without it a reply's body waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def open_services(url: str, cluster: KafkaCluster, topics: Topics, *, rebuild: bool = False) -> Iterator[Services]:
    logging.getLogger("alembic").setLevel(logging.WARNING)
    default_knowledge_base()  # now, and not while a request or the write lock waits
    with ExitStack() as stack:
        ledger = Ledger(stack.enter_context(closing(Database(url))))
        metrics = LedgerMetrics()
        metrics.watch(ledger.database)
        follower = Follower(ledger, cluster, topics, metrics)
        follower.start(rebuild=rebuild)
        stack.callback(follower.stop)
        yield Services(ledger, stack.enter_context(closing(Sender(cluster, topics.input))), metrics, follower.is_alive)


def run_server(services: Services, listener: socket.socket) -> None:
    """Until SIGTERM or SIGINT."""
    # Requests are counted and not logged, since their addresses name articles that may not be public yet.
    config = uvicorn.Config(
        create_app(services),
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    server = uvicorn.Server(config)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, server.handle_exit)  # uvicorn raises it again as it ends, before the lease is given up
    host, port = listener.getsockname()[:2]
    log.info("listening", host=host, port=port)
    server.run([listener])
