import subprocess
import sys

import orjson
import pytest

from grantline.errors import UsageError
from grantline.stream.monitoring.endpoints import serve_endpoints
from tests.stream.rig import Rig
from tests.support.commands import http_get

STUCK = """
import ctypes, threading, time
from grantline.stream.monitoring import watchdog
from grantline.stream.monitoring.health import Health
from grantline.stream.monitoring.logs import configure_logs
from grantline.stream.monitoring.metrics import Metrics

def stuck_here():
    {stuck}

configure_logs("info")
watchdog.SHUTDOWN_SECONDS = 1
health = Health(Metrics(), time, {stall_seconds})
threading.Thread(target=watchdog.watch, args=(health, threading.Event()), daemon=True).start()
time.sleep(0.5)
stuck_here()
"""


def test_the_endpoints_follow_the_loop():
    rig = Rig()
    with serve_endpoints("127.0.0.1", 0, rig.health, rig.metrics) as port:
        assert (http_get(port, "/healthz"), http_get(port, "/readyz")) == ((200, "ok\n"), (503, "joining the group\n"))
        rig.run()
        assert http_get(port, "/readyz") == (200, "ok\n")
        assert "grantline_ready 1.0" in http_get(port, "/metrics")[1]
        assert http_get(port, "/elsewhere")[0] == 404
        rig.clock.sleep(61)
        assert http_get(port, "/healthz") == (503, "the loop has not turned for 61 seconds\n")
        with (
            pytest.raises(UsageError, match="its own --metrics-port"),
            serve_endpoints("127.0.0.1", port, rig.health, rig.metrics),
        ):
            pass


def get_stuck(how, stall_seconds):
    script = STUCK.format(stuck=how, stall_seconds=stall_seconds)
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (result.returncode, "in stuck_here" in result.stderr) == (1, True)
    return result.stderr


def test_a_stalled_worker_logs_its_stacks_and_then_exits():
    line = orjson.loads(get_stuck("time.sleep(200)", stall_seconds=2).splitlines()[0])
    assert line["event"] == "stalled"
    assert any("stuck_here" in stack for stack in line["stacks"].values())


def test_it_exits_even_when_c_code_holds_the_interpreter():
    get_stuck("ctypes.PyDLL(None).sleep(200)", stall_seconds=1)


def test_a_shutdown_is_bounded():
    get_stuck("health.stop(); time.sleep(200)", stall_seconds=200)
