"""Options that the environment can set."""

from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., Any]


def option(flag: str, meaning: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that is also a variable: --input-topic is GRANTLINE_INPUT_TOPIC."""
    variable = "GRANTLINE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, help=meaning, envvar=variable, show_envvar=True, **attributes)
