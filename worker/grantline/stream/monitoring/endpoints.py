"""/metrics, and a few pages of plain text beside it."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator, Mapping

from prometheus_client import MetricsHandler

from grantline.errors import UsageError
from grantline.stream.monitoring.metrics import Catalogue

Answer = tuple[int, str]  # a status and a text


@contextlib.contextmanager
def serve_endpoints(
    host: str, port: int, metrics: Catalogue, pages: Mapping[str, Callable[[], Answer]]
) -> Iterator[int]:
    """Gives the port, which the system chooses when asked for 0."""

    class Handler(MetricsHandler):
        registry = metrics.registry
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                super().do_GET()
            elif path in pages:
                self._answer(*pages[path]())
            else:
                self._answer(404, f"see /metrics, {' and '.join(pages)}")

        def _answer(self, status: int, text: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"{text}\n".encode(errors="replace"))

    class Server(socketserver.ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        allow_reuse_address = daemon_threads = True

        def handle_error(self, request: object, client_address: object) -> None:
            """A scraper that hangs up is no news."""

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise UsageError(
            f"cannot serve metrics on {host}:{port}: {error.strerror}; give each process its own --metrics-port"
        ) from error
    with server:
        threading.Thread(target=server.serve_forever, name="endpoints", daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
