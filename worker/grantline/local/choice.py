"""Picks the way to run a throwaway broker that this machine offers."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from grantline.errors import Unavailable
from grantline.local import jars
from grantline.local.cluster import local_cluster
from grantline.local.container import IMAGE, container_broker, docker_answers
from grantline.local.ports import USUAL_PORT, free_port


@contextmanager
def throwaway_broker(data: Path, notify: Callable[[str], None]) -> Iterator[str]:
    """Yields the address of a broker in a container, else of one run from jars. Raises Unavailable with neither."""
    port = free_port(USUAL_PORT)
    with ExitStack() as stack:
        address = None
        if docker_answers():
            notify(f"Starting {IMAGE} in Docker (the first run pulls the image)")
            try:
                address = stack.enter_context(container_broker(port))
            except Unavailable as error:
                notify(str(error))
        if address is None:
            jars.find_java()
            notify(jars.starting_notice())
            address = stack.enter_context(local_cluster(data, port=port)).bootstrap
        yield address
