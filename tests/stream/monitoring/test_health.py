import subprocess
import sys
from pathlib import Path

import orjson
import pytest

from grantline.errors import UsageError
from grantline.stream.monitoring.endpoints import serve_endpoints
from tests.stream.rig import Rig
from tests.support.commands import http_get

# The worker's clock is moved by hand, so a busy machine cannot bring on the end before the script is stuck.
STUCK = """
import ctypes, faulthandler, threading, time
from grantline.stream.monitoring import watchdog
from grantline.stream.monitoring.health import Health
from grantline.stream.monitoring.logs import configure_logs
from grantline.stream.monitoring.metrics import Metrics
from tests.stream.fake_kafka import FakeClock

arm, armed = faulthandler.dump_traceback_later, threading.Semaphore(0)
faulthandler.dump_traceback_later = lambda *given, **named: (arm(*given, **named), armed.release())

def after(seconds):
    clock.sleep(seconds)
    while armed.acquire(blocking=False):
        pass
    for _ in range(3):  # by then one whole look has seen the new time
        armed.acquire()

def stuck_here():
    {stuck}

configure_logs("info")
watchdog._LOOK_SECONDS = 0.01
health = Health(Metrics(), clock := FakeClock(), 60)
threading.Thread(target=watchdog.watch, args=(health, threading.Event()), daemon=True).start()
stuck_here()
"""


def test_the_endpoints_follow_the_loop():
    rig = Rig()
    with serve_endpoints("127.0.0.1", 0, rig.metrics, rig.health.pages) as port:
        assert (http_get(port, "/healthz"), http_get(port, "/readyz")) == ((200, "ok\n"), (503, "joining the group\n"))
        rig.run()
        assert http_get(port, "/readyz") == (200, "ok\n")
        assert "grantline_ready 1.0" in http_get(port, "/metrics")[1]
        assert http_get(port, "/elsewhere")[0] == 404
        rig.clock.sleep(61)
        assert http_get(port, "/healthz") == (503, "the loop has not turned for 61 seconds\n")
        with (
            pytest.raises(UsageError, match="its own --metrics-port"),
            serve_endpoints("127.0.0.1", port, rig.metrics, rig.health.pages),
        ):
            pass


def get_stuck(how):
    command = [sys.executable, "-c", STUCK.format(stuck=how)]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=120)
    assert (result.returncode, "Timeout (" in result.stderr, "in stuck_here" in result.stderr) == (1, True, True)
    return result.stderr


def test_a_stalled_worker_logs_its_stacks_and_exits_even_when_c_code_holds_the_interpreter():
    line = orjson.loads(get_stuck("after(61); after(58); ctypes.PyDLL(None).sleep(200)").splitlines()[0])
    assert line["event"] == "stalled"
    assert any("stuck_here" in stack for stack in line["stacks"].values())


def test_a_shutdown_is_bounded():
    get_stuck("health.stop(); after(24); ctypes.PyDLL(None).sleep(200)")
