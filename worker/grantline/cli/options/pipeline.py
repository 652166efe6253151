"""The options that shape results, shared by every command that makes records."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from grantline.grants.model import DEFAULT_MODEL
from grantline.grants.numbers.finding import Method
from grantline.loading import load_funders, load_pipeline
from grantline.pipeline import DEFAULT_AUDIT_SHARE, Pipeline, Settings

FILE = click.Path(dir_okay=False, path_type=Path)
_SHARE = click.FloatRange(0, 1)


@dataclass(frozen=True)
class PipelineOptions:
    """The model files and settings from which a process builds its pipeline."""

    model: Path
    triage_model: Path | None
    settings: Settings

    def load(self) -> Pipeline:
        return load_pipeline(self.model, self.triage_model, self.settings)


def _option(name: str, **details: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(f"--{name}", envvar=f"GRANTLINE_{name.upper().replace('-', '_')}", show_envvar=True, **details)


def pipeline_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options to a command, which receives them as one argument, `pipeline_options`."""

    @_option("model", type=FILE, help="A grant model, in place of the one that ships with Grantline.")
    @_option("triage-model", type=FILE, help="A triage model. Without one, no article is triaged.")
    @_option("funders", type=FILE, help="A ROR dump or a Funder Registry file, to know more funders than the model.")
    @_option(
        "method",
        type=click.Choice([method.value for method in Method]),
        default=Method.TREES.value,
        help="How numbers are chosen; bayes is the paper's classifier alone, as a baseline.",
    )
    @_option("accept-threshold", type=_SHARE, help="The confidence that `accepted` needs.  [default: the model's own]")
    @_option("audit-share", type=_SHARE, default=DEFAULT_AUDIT_SHARE, help="The share of records marked for audit.")
    @functools.wraps(command)
    def bundled(
        model: Path | None,
        triage_model: Path | None,
        funders: Path | None,
        method: str,
        accept_threshold: float | None,
        audit_share: float,
        **others: Any,
    ) -> Any:
        settings = Settings(audit_share, Method(method), accept_threshold, load_funders(funders) if funders else None)
        return command(pipeline_options=PipelineOptions(model or DEFAULT_MODEL, triage_model, settings), **others)

    return bundled
