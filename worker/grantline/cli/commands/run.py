"""`grantline run`: the worker."""

import uuid
from pathlib import Path
from typing import Literal

import click

from grantline.cli.options.kafka import EXISTING_FILE, group_option, kafka_options, metrics_options
from grantline.cli.options.pipeline import PipelineOptions, pipeline_options
from grantline.cli.options.variable import option
from grantline.errors import UsageError
from grantline.evaluation.labelled_set import read_labelled_set
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.topics import Topics
from grantline.stream.monitoring.health import STALL_SECONDS
from grantline.stream.monitoring.logs import LEVELS, configure_logs
from grantline.stream.worker.models import ModelSettings
from grantline.stream.worker.service import serve
from grantline.stream.worker.session import StreamSettings

SHARE = click.FloatRange(0, 1)


@click.command("run")
@kafka_options
@group_option
@option("--transactional-id", "Unique to this replica; by default a new one for each process.")
@option(
    "--on-offset-out-of-range",
    "What to do when the group's next event is no longer in its topic.",
    type=click.Choice(["earliest", "stop"]),
    default="earliest",
)
@option("--content-root", "The folder that holds the events' content_path files.", type=click.Path(path_type=Path))
@pipeline_options
@option("--shadow-model", "A candidate to compare with --model. Nothing of it is published.", type=Path, metavar="FILE")
@option("--shadow-share", "The share of articles that the candidate reads.", type=SHARE, default=0.1)
@option("--labelled-set", "Labelled articles (JSON Lines) on which each model is scored.", type=EXISTING_FILE)
@option("--score-floor", "The least F1 on --labelled-set. By default, not clearly worse than before.", type=SHARE)
@metrics_options
@option(
    "--stall-seconds",
    "/healthz fails when the loop stands still for this long; after twice as long the worker exits.",
    # Longer than any one call to Kafka, and short enough for two tries of a suspect event between polls.
    type=click.FloatRange(30, 120),
    default=STALL_SECONDS,
)
@option("--log-level", "debug adds the Kafka client's log.", type=click.Choice(LEVELS, False), default="info")
def command(
    connection: Connection,
    topics: Topics,
    group: str,
    transactional_id: str | None,
    on_offset_out_of_range: Literal["earliest", "stop"],
    content_root: Path | None,
    pipeline_options: PipelineOptions,
    shadow_model: Path | None,
    shadow_share: float,
    labelled_set: Path | None,
    score_floor: float | None,
    metrics_host: str,
    metrics_port: int,
    stall_seconds: float,
    log_level: str,
) -> None:
    """Read article events from Kafka and publish their records, exactly once.

    SIGTERM finishes the batch in hand and leaves the group. SIGHUP reloads the models, as a changed file does.
    """
    if not group.strip():
        raise UsageError("--group cannot be empty")
    if score_floor and not labelled_set:
        raise UsageError("--score-floor needs --labelled-set")
    if topics.selected and not pipeline_options.triage_model:
        raise UsageError("--selected-topic needs --triage-model")
    configure_logs(log_level)
    models = ModelSettings(
        model=pipeline_options.model,
        triage_model=pipeline_options.triage_model,
        awards=pipeline_options.awards,
        shadow_model=shadow_model,
        shadow_share=shadow_share,
        labelled_set=read_labelled_set(labelled_set) if labelled_set else (),
        score_floor=score_floor,
        content_root=content_root,
        pipeline=pipeline_options.settings,
    )
    stream = StreamSettings(topics, group, transactional_id or f"{group}-{uuid.uuid4().hex}", on_offset_out_of_range)
    serve(KafkaCluster(connection), stream, models, (metrics_host, metrics_port), stall_seconds)
