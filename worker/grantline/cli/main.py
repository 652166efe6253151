"""The `grantline` command. It imports only the subcommand that runs, which keeps start-up short."""

import importlib
from typing import Any

import click

from grantline.errors import GrantlineError, ModelError, UsageError
from grantline.version import __version__

# Each is the attribute `command` of the module of that name in commands/.
COMMANDS = (
    "extract",
    "tag",
    "check",
    "demo",
    "run",
    "serve",
    "users",
    "broker",
    "topics",
    "submit",
    "tail",
    "lag",
    "dead-letters",
    "feedback",
    "learn",
    "train",
    "evaluate",
    "model",
    "funders",
    "awards",
    "triage",
)


class _WrongUsage(click.ClickException):
    """Ends the command with the status that click gives a wrong option."""

    exit_code = 2


class _LazyGroup(click.Group):
    """Imports a command when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"grantline.cli.commands.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UsageError, ModelError) as error:
            raise _WrongUsage(str(error)) from error
        except GrantlineError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 120},
)
@click.version_option(__version__, prog_name="grantline")
def main() -> None:
    """Finds the grant numbers and funders in scholarly articles."""
