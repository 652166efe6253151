"""/metrics, /healthz and /readyz."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Iterator

from prometheus_client import MetricsHandler

from grantline.errors import UsageError
from grantline.stream.monitoring.health import Health
from grantline.stream.monitoring.metrics import Metrics


@contextlib.contextmanager
def serve_endpoints(host: str, port: int, health: Health, metrics: Metrics) -> Iterator[int]:
    """Gives the port, which the system chooses when asked for 0."""
    probes = {"/healthz": health.stalled, "/readyz": health.unready}

    class Handler(MetricsHandler):
        registry = metrics.registry
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                super().do_GET()
            elif path in probes:
                trouble = probes[path]()
                self._answer(503 if trouble else 200, trouble or "ok")
            else:
                self._answer(404, "see /metrics, /healthz and /readyz")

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
            f"cannot serve metrics on {host}:{port}: {error.strerror}; give each replica its own --metrics-port"
        ) from error
    with server:
        threading.Thread(target=server.serve_forever, name="endpoints", daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
