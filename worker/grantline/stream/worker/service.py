"""A worker as a process: its signals, its endpoints, and the threads beside its loop."""

import contextlib
import signal
import threading
import time
from functools import partial

from grantline.collector import spare_the_collector
from grantline.stream.kafka.ports import Cluster
from grantline.stream.monitoring import watchdog
from grantline.stream.monitoring.endpoints import serve_endpoints
from grantline.stream.monitoring.health import Health
from grantline.stream.monitoring.logs import log
from grantline.stream.monitoring.metrics import Metrics
from grantline.stream.worker.loop import Worker
from grantline.stream.worker.models import Models, ModelSettings
from grantline.stream.worker.session import StreamSettings
from grantline.stream.worker.tally import Tally
from grantline.version import __version__, is_compiled


def serve(
    cluster: Cluster,
    stream: StreamSettings,
    model_settings: ModelSettings,
    address: tuple[str, int],
    stall_seconds: float,
) -> None:
    """Returns after SIGTERM or SIGINT, once the batch in hand has committed and the group is left."""
    metrics = Metrics()
    metrics.build.labels(__version__).set(1)
    health, tally = Health(metrics, time, stall_seconds), Tally(metrics, time)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until there are models to reload
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: health.stop())
    with contextlib.ExitStack() as stack:
        port = stack.enter_context(serve_endpoints(*address, metrics, health.pages))
        models = Models(model_settings, tally)
        spare_the_collector()
        signal.signal(signal.SIGHUP, lambda *_: models.force_reload())
        log.info("serving metrics", host=address[0], port=port)

        done = threading.Event()
        stack.callback(done.set)
        health.progress()
        jobs = {f"reload-{role}": partial(reloader.watch, done) for role, reloader in models.reloaders.items()}
        for name, job in {**jobs, "watchdog": partial(watchdog.watch, health, done)}.items():
            threading.Thread(target=job, name=name, daemon=True).start()

        log.info("starting", version=__version__, group=stream.group, transactional_id=stream.transactional_id)
        if not is_compiled():
            log.warning("running interpreted, at several times the cost; install with a C compiler at hand")
        Worker(cluster, stream, models, health, tally, time).run()
    log.info("stopped")
