"""The options that shape results, shared by every command that makes records."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from grantline.cli.display.progress import notice
from grantline.cli.options.variable import option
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
    awards: tuple[Path, ...] = ()

    def load(self) -> Pipeline:
        settings = self.settings
        if self.awards:
            from grantline.award_lists.matching import AwardLists
            from grantline.award_lists.opening import open_awards

            settings = replace(settings, award_lists=AwardLists([open_awards(path, notice) for path in self.awards]))
        return load_pipeline(self.model, self.triage_model, settings)


def pipeline_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options to a command, which receives them as one argument, `pipeline_options`."""

    @option("--model", "A grant model, in place of the one that ships with Grantline.", type=FILE)
    @option("--triage-model", "A triage model. Without one, no article is triaged.", type=FILE)
    @option("--funders", "A ROR dump or a Funder Registry file, to know more funders than the model.", type=FILE)
    @option(
        "--awards",
        "A funder's list of its awards, as downloaded or from `awards build`. Repeatable.",
        type=click.Path(path_type=Path),
        multiple=True,
    )
    @option(
        "--method",
        "How numbers are chosen; bayes is the paper's classifier alone, as a baseline.",
        type=click.Choice([method.value for method in Method]),
        default=Method.TREES.value,
    )
    @option("--accept-threshold", "The confidence that `accepted` needs.  [default: the model's own]", type=_SHARE)
    @option("--audit-share", "The share of records marked for audit.", type=_SHARE, default=DEFAULT_AUDIT_SHARE)
    @functools.wraps(command)
    def bundled(
        model: Path | None,
        triage_model: Path | None,
        funders: Path | None,
        awards: tuple[Path, ...],
        method: str,
        accept_threshold: float | None,
        audit_share: float,
        **others: Any,
    ) -> Any:
        settings = Settings(audit_share, Method(method), accept_threshold, load_funders(funders) if funders else None)
        options = PipelineOptions(model or DEFAULT_MODEL, triage_model, settings, awards)
        return command(pipeline_options=options, **others)

    return bundled
