from contextlib import contextmanager

from grantline.local.container import CLIENT_PORT, IMAGE, STARTED, container_environment
from grantline.local.ports import LOOPBACK, free_port


@contextmanager
def kafka_container():
    """Apache's image through testcontainers, whose own KafkaContainer only runs Confluent's."""
    # Imported here, so that runs without Docker do not pay for loading its client.
    from testcontainers.core.container import DockerContainer
    from testcontainers.core.wait_strategies import LogMessageWaitStrategy

    port = free_port()
    container = DockerContainer(IMAGE).with_envs(**container_environment(port))
    container.ports[str(CLIENT_PORT)] = (LOOPBACK, port)  # with_bind_ports() would publish on every interface
    with container.waiting_for(LogMessageWaitStrategy(STARTED).with_startup_timeout(180)):
        yield f"{LOOPBACK}:{port}"
