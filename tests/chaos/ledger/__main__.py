"""`python -m tests.chaos.ledger`"""

import os
import random
import re
import sys
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

import click

from grantline.cli.display.progress import notice
from grantline.ledger import accounts
from grantline.ledger.store import tables
from grantline.ledger.store.database import Database
from grantline.local.cluster import local_cluster
from grantline.local.processes import spawn
from grantline.local.replica import Replica, Server
from grantline.local.web import http_get
from tests.chaos.ledger import checks
from tests.chaos.ledger.load import Load
from tests.chaos.workspace import workspace
from tests.stream.deployment import Deployment
from tests.support.postgres import running_postgres
from tests.support.waiting import wait_for

_PATIENCE_SECONDS = 1800
_INDEXERS = 12


@click.command(context_settings={"show_default": True})
@click.option("--seed", type=int, default=1)
@click.option("--events", type=click.IntRange(100), default=100_000)
@click.option("--verdicts", type=click.IntRange(1), default=5000)
@click.option("--faults", "strikes", type=click.IntRange(1), default=24, help="Strike this many times.")
@click.option("--bootstrap", help="A broker to use, in place of one of its own.")
def main(seed, events, verdicts, strikes, bootstrap):
    """Run two servers on PostgreSQL, kill them and it at random, and compare the ledger with a rebuilt one."""
    with workspace() as folder, ExitStack() as stack:
        bootstrap = bootstrap or stack.enter_context(local_cluster(folder / "kafka")).bootstrap
        deployment, postgres = Deployment(bootstrap, partitions=4), stack.enter_context(running_postgres(fsync="on"))
        os.environ.update({name: str(value) for name, value in deployment.env.items()})
        database = Database(url := postgres.new_database())
        token = accounts.issue_token(database, accounts.add_account(database, "soak", accounts.Role.ADMIN).name)
        workers = [Replica([], folder / f"worker-{number}.log") for number in range(2)]
        servers = [Server([f"--database={url}"], folder / f"server-{number}.log") for number in range(2)]
        stack.callback(lambda: [each.stop() for each in (*workers, *servers)])
        load = Load(deployment, [server.url for server in servers], token, seed, events)

        pool, faults, chance = ThreadPoolExecutor(1 + _INDEXERS), Counter(), random.Random(seed)
        stack.callback(load.stopping.set)
        work = [pool.submit(load.send_events), *(pool.submit(load.give_verdicts, verdicts) for _ in range(_INDEXERS))]
        # By progress and not by the clock, so that a slow machine gets work done between faults.
        for mark in sorted(chance.sample(range(events), strikes)):
            while load.stored + events * len(load.acknowledged) / verdicts < 2 * mark:
                time.sleep(0.5)
                load.stored = checks.count(database, tables.outcomes)
                for each in filter(Future.done, work):
                    each.result()
            faults[_strike(servers, postgres, chance)] += 1
            notice(f"{load.stored:,} outcomes stored and {len(load.acknowledged):,} verdicts given; {dict(faults)}")
        load.stored = events
        for each in work:
            each.result()

        topics = deployment.topics
        sent = sum(1 for _ in checks.messages(deployment, topics.input))
        wait_for(lambda: sum(map(_processed, workers)) >= sent, "the workers", _PATIENCE_SECONDS)
        published = sum(1 for _ in checks.messages(deployment, topics.output, topics.triage, topics.dead_letters))
        _wait_until_still(database, published, sum(1 for _ in checks.messages(deployment, topics.feedback)))
        notice("Rebuilding into SQLite")
        for each in (*workers, *servers):
            each.stop()
        servers[:] = [Server([f"--database=sqlite:///{folder}/rebuilt.db"], folder / "rebuilt.log")]
        answers = checks.answers_in(database)
        problems = [
            *checks.highest_revisions_stand(load.events, answers),
            *checks.verdicts_arrived_once(load, deployment, database),
        ]
        wait_for(lambda: http_get(servers[0].port, "/readyz")[0] == 200, "the rebuild", _PATIENCE_SECONDS)
        problems += checks.same_ledger(database, Database(f"sqlite:///{folder}/rebuilt.db"))
        problems += checks.answers_arrived_once(deployment, answers)

        click.echo(f"{events:,} events ({sent - events:,} repeated by retries) on {len(answers):,} articles")
        given, undone, by_topic = map(len, (load.acknowledged, load.undone, load.by_topic))
        click.echo(f"{given:,} verdicts by the API, {undone:,} of them undone; {by_topic:,} by the topic")
        click.echo(
            f"Faults: {dict(faults)}; {load.retries:,} requests sent again; load average {os.getloadavg()[2]:.1f}"
        )
        click.echo("\n".join([*problems[:50], "FAILED" if problems else "PASSED"]))
        if problems:
            sys.exit(1)


def _strike(servers, postgres, chance):
    def leading():
        time.sleep(0.5)
        return [each for each in servers if "grantline_ledger_leading 1" in http_get(each.port, "/metrics")[1]]

    leader, lot = wait_for(leading, "a leader", _PATIENCE_SECONDS)[0], chance.random()
    time.sleep(chance.uniform(0, 2))
    if lot < 0.25:
        postgres.crash()
        time.sleep(chance.uniform(0, 3))
        postgres.start()
        fault = "database"
    else:
        victim = leader if lot < 0.7 else chance.choice(servers)
        victim.process.kill()
        victim.process.wait()
        fault = "leader" if victim is leader else "standby"
    for server in servers:  # also one that was starting while the database was down
        if server.process.poll() is not None:
            server.process = spawn(server.process.args, server.log)
    return fault


def _processed(worker):
    return sum(map(float, re.findall(r"(?m)^grantline_articles_total\S+ (.+)", http_get(worker.port, "/metrics")[1])))


def _wait_until_still(database, outcomes, verdicts):
    def has_all():
        counts = [checks.count(database, table) for table in (tables.outcomes, tables.verdicts, tables.outbox)]
        assert counts[0] <= outcomes, "a message counted twice"
        return counts[0] == outcomes and counts[1] >= verdicts and not counts[2]

    wait_for(has_all, "the ledger", _PATIENCE_SECONDS)


main()
