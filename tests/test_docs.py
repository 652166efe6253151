"""The manual against the product: its examples run, and its commands, options and links exist."""

import doctest
import re
import shlex
from pathlib import Path

import click
import pytest

from grantline.cli.main import main
from tests.support.commands import grantline

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_python_examples_run():
    results = doctest.testfile(str(ROOT / "docs/library.md"), module_relative=False)
    assert results.attempted and not results.failed


def test_the_readmes_example_gives_what_it_shows():
    [(text, options, shown)] = re.findall(
        r"\$ echo '(.*)' \|\s+grantline (.*)\n((?:.+\n)+?)```", (ROOT / "README.md").read_text()
    )
    assert grantline(*options.split(), input=f"{text}\n").stdout.split() == shown.split()


@each_page
def test_commands_and_options_exist(page):
    text = page.read_text().replace("\\\n", " ")
    for line in re.findall(r"(?:^|`|\| |\$ )grantline ([^`#|&>\n]*)", text, re.MULTILINE):
        command, words = main, shlex.split(line.replace("'", ""))
        while isinstance(command, click.Group) and words and not words[0].startswith(("-", "…")):
            command = command.get_command(None, words.pop(0))
            assert command, f"grantline {line}"
        known = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
        used = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert used <= known | {"--help"}, f"grantline {line}"


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/(\w+\.md)\)", PAGES[0].read_text())) == {page.name for page in PAGES[1:]}
