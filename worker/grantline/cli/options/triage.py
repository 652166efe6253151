"""The options that the triage commands share, gathered into a recipe."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from grantline.cli.display.progress import notice, progress
from grantline.errors import UsageError
from grantline.training.triage.ontologies import read_dictionary
from grantline.training.triage.profile import checked_utility, read_profile
from grantline.training.triage.recipe import Recipe
from grantline.triage.dictionary import Dictionary

_OPTIONS = {
    "profile": click.option(
        "--profile", metavar="mgi|FILE", help="Categories with their concepts: the built-in mgi, or a TOML file."
    ),
    "dictionary": click.option(
        "--dictionary",
        metavar="[NAME=]FILE",
        multiple=True,
        help="Concepts in OBO or TSV, compressed or not. NAME defaults to the file's name up to its first dot.",
    ),
    "category": click.option("--category", metavar="NAME", multiple=True, help="Keep only these categories."),
    "utility": click.option(
        "--utility",
        metavar="CATEGORY=U",
        multiple=True,
        help="How many false alarms one hit is worth.  [default: the profile's, else negatives over positives]",
    ),
    "require": click.option(
        "--require", metavar="CONCEPT", multiple=True, help="Reject articles with none of these, such as Mice."
    ),
    "chi_square": click.option(
        "--chi-square",
        metavar="N",
        type=click.IntRange(min=1),
        help="Keep each category's N strongest concepts (svm, combined, bayes and drift).",
    ),
    "full_text": click.option("--full-text", is_flag=True, help="Read the body too, beside the title and abstract."),
}
Command = Callable[..., Any]


def recipe_options(*names: str) -> Callable[[Command], Command]:
    """Adds these options, or all of them, to a command, which receives them as one argument, `recipe`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def bundled(**given: Any) -> Any:
            chosen = {name: given.pop(name) for name in _OPTIONS if name in given}
            return command(recipe=_recipe(chosen), **given)

        for name in reversed(names or _OPTIONS):
            _OPTIONS[name](bundled)
        return bundled

    return decorate


def _recipe(given: dict[str, Any]) -> Recipe:
    return Recipe(
        profile=read_profile(given["profile"]) if given.get("profile") is not None else {},
        utilities=dict(map(_utility, given.get("utility", ()))),
        dictionaries=_dictionaries(given["dictionary"]),
        only=given.get("category", ()),
        required=given.get("require", ()),
        chi_square=given.get("chi_square"),
        full_text=given["full_text"],
        # Cross-validation fits many times, and each notice is worth one line.
        notify=functools.cache(notice),
    )


def _utility(option: str) -> tuple[str, float]:
    category, _, number = option.rpartition("=")
    try:
        if category:
            return category.strip(), checked_utility(float(number))
    except ValueError:
        pass
    raise UsageError(f"--utility takes a category and a number above zero, such as Tumor=231, not {option!r}")


def _dictionaries(options: Iterable[str]) -> dict[str, Dictionary]:
    """Files that are given one name make one dictionary."""
    paths = defaultdict(list)
    for option in options:
        named = re.fullmatch(r"([\w-]+)=(.+)", option)
        path = Path(named[2] if named else option).expanduser()
        paths[named[1] if named else path.name.partition(".")[0]].append(path)
    return {name: read_dictionary(paths[name]) for name in progress(paths, "Reading dictionaries")}
