"""`grantline demo`: a broker, a worker, a server and some articles, in one command."""

import shlex
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import click

from grantline import local
from grantline.cli.commands import extract, run, submit
from grantline.cli.commands.tail import show
from grantline.cli.display.output import RecordWriter
from grantline.cli.display.progress import notice
from grantline.cli.options.kafka import kafka_options
from grantline.cli.options.pipeline import PipelineOptions, pipeline_options
from grantline.errors import Unavailable
from grantline.ledger.accounts import Role, add_account, issue_token
from grantline.ledger.desk.logins import new_password, set_password
from grantline.ledger.store.database import Database
from grantline.local.choice import throwaway_broker
from grantline.local.ports import LOOPBACK
from grantline.local.processes import interrupt_on_termination
from grantline.local.replica import Replica, Server
from grantline.sources import read_paths
from grantline.stream.kafka import headers
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.kafka.topics import Topics, create_topics
from grantline.stream.tools.feed import news_of
from grantline.stream.tools.publications import publication_of
from grantline.stream.tools.tail import end_offsets, read_topics

_SAMPLES = Path(local.__file__).with_name("samples")
_METRICS_PORT = 9464
_SERVER_PORT = 8080


@click.command("demo")
@click.argument("articles", nargs=-1, type=click.Path(exists=True))
@click.option("--once", is_flag=True, help="Exit when the articles are done.")
@kafka_options
@pipeline_options
def command(
    articles: tuple[str, ...], once: bool, connection: Connection, topics: Topics, pipeline_options: PipelineOptions
) -> None:
    """Send ARTICLES, or a few samples, through Kafka and a worker, and show their grants. Then serve the desk and API.

    Unless --bootstrap names a broker, one is started: in Docker if an engine answers, else through Java and Maven.
    """
    interrupt_on_termination()
    pipeline_options.load()  # a wrong model is reported before the wait for a broker
    articles = articles or (str(_SAMPLES),)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grantline-demo-")))
        if click.get_current_context().get_parameter_source("bootstrap") == click.core.ParameterSource.DEFAULT:
            try:
                connection = replace(connection, bootstrap=stack.enter_context(throwaway_broker(scratch, notice)))
            except Unavailable as error:
                notice(f"No broker: {error}.")
                notice("A Docker engine serves too, or a broker of yours with --bootstrap HOST:PORT.")
                notice("Here are the grants as `grantline extract` finds them, without Kafka.")
                extract.command.main(["--to=table", *_options_for(extract.command), "--", *articles])
        elif topics == Topics():
            # Someone's cluster: invented grants must not reach its real topics, nor a second group read them.
            topics = Topics(**{role: f"demo-{name}" for role, name in asdict(topics).items() if name})
        create_topics(connection, topics)
        notice(f"Kafka is at {connection.bootstrap}. Starting a worker")
        options = [*_options_for(run.command), *_place(connection, topics), "--group=grantline-demo"]
        worker = Replica(options, scratch / "worker.log", _METRICS_PORT)
        stack.callback(worker.stop)
        ways_in = [] if once else _serve(stack, scratch, [*_options_for(submit.command), *_place(connection, topics)])
        worker.wait_until_ready()
        _send_and_show(articles, once, connection, topics, worker, ways_in)


def _serve(stack: ExitStack, scratch: Path, options: list[str]) -> list[str]:
    """Starts a server with a ledger and an account that last for this run, and says how to reach it."""
    url = f"sqlite:///{scratch / 'ledger.db'}"
    with closing(Database(url)) as database:
        name, password = add_account(database, "demo", Role.ADMIN).name, new_password()
        set_password(database, name, password)
        token = issue_token(database, name)
    server = Server([*options, f"--database={url}"], scratch / "server.log", _SERVER_PORT)
    stack.callback(server.stop)
    server.wait_until_ready()
    return [
        f"Review desk: {server.url}",
        f"Sign in:     name {name}, password {password}",
        f"HTTP API:    export API={server.url}/api TOKEN={token}",
        f"Ledger:      {url}",
    ]


def _send_and_show(
    articles: Collection[str], once: bool, connection: Connection, topics: Topics, worker: Replica, ways_in: list[str]
) -> None:
    outputs = [topics.output, topics.triage, topics.dead_letters]
    starts = end_offsets(connection, [topics.input, *outputs])
    sent, refused = submit.submit_all(read_paths(articles, notify=notice), connection, topics.input)

    def worker_stopped() -> bool:
        return worker.process.poll() is not None

    results = read_topics(connection, outputs, follow=True, starts=starts, stop=worker_stopped)
    with RecordWriter("table") as writer, closing(results):
        ours = (message for message in results if _comes_of_a_new_event(message, starts))
        for message in islice(ours, sent):
            refused += not _show(message, topics, writer)
        worker.require_running()
        if once:
            sys.exit(1 if refused else 0)
        with suppress(KeyboardInterrupt):
            for line in _next_steps(connection, topics, worker, ways_in):
                notice(line)
            for message in ours:
                _show(message, topics, writer)
            worker.require_running()


def _comes_of_a_new_event(message: Message, starts: dict[Partition, int]) -> bool:
    """An earlier demo on the same broker may have left events behind."""
    source = Partition(message.header(headers.SOURCE_TOPIC) or "", int(message.header(headers.SOURCE_PARTITION) or 0))
    return int(message.header(headers.SOURCE_OFFSET) or 0) >= starts.get(source, 0)


def _show(message: Message, topics: Topics, writer: RecordWriter) -> bool:
    if message.partition.topic != topics.dead_letters:
        show(news_of(message, found := publication_of(message)), writer)
        return found is not None
    article = (message.key or b"").decode(errors="replace") or message.position
    notice(f"{article}: refused: {message.header(headers.REASON)}: {message.header(headers.DETAIL)}")
    return False


def _next_steps(connection: Connection, topics: Topics, worker: Replica, ways_in: list[str]) -> Iterator[str]:
    script = Path(sys.executable).with_name("grantline")
    program = "grantline" if shutil.which("grantline") or not script.exists() else str(script)
    words = [program, "submit", f"--bootstrap={connection.bootstrap}", *_options_for(submit.command)]
    if topics.input != Topics.input:
        words.append(f"--input-topic={topics.input}")
    yield ""
    yield from ways_in
    yield f"Metrics:     http://{LOOPBACK}:{worker.port}/metrics"
    yield f"Worker log:  {worker.log}"
    yield f"Send more:   {shlex.join(dict.fromkeys(words))} PATH..."
    yield "Their grants will show here. Ctrl-C stops everything."
    yield ""


def _place(connection: Connection, topics: Topics) -> list[str]:
    return [
        f"--bootstrap={connection.bootstrap}",
        f"--input-topic={topics.input}",
        f"--output-topic={topics.output}",
        f"--dead-letter-topic={topics.dead_letters}",
        f"--triage-topic={topics.triage}",
        f"--feedback-topic={topics.feedback}",
        f"--funding-topic={topics.funding}",
    ]


def _options_for(other: click.Command) -> Iterator[str]:
    """The options typed for this command that another one takes too. Variables reach it by themselves."""
    context = click.get_current_context()
    for option in other.params:
        name = option.name or ""
        if context.get_parameter_source(name) == click.core.ParameterSource.COMMANDLINE:
            for value in context.params[name] if option.multiple else [context.params[name]]:
                yield f"{option.opts[0]}={value}"
