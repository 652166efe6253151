"""`grantline tag`: the publisher's JATS back, with its funding markup completed."""

import shutil
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import IO

import click

from grantline.cli.display.progress import notice, progress
from grantline.cli.options.jats import InputFile, JatsInput, jats_options
from grantline.errors import GrantlineError
from grantline.sources.streams import STANDARD_INPUT
from grantline.tagging.repacking import Repacked
from grantline.tagging.tagger import Tagger


@click.command("tag")
@click.option("--out", "-o", type=click.Path(path_type=Path), help="The folder to write to, or for one file a file.")
@click.option("--in-place", is_flag=True, help="Overwrite the input.")
@jats_options
def command(jats: JatsInput, tagger: Tagger, out: Path | None, in_place: bool) -> None:
    """Complete the funding markup of JATS files, and change no other byte.

    PATHS are files, folders, or zip and tar packages; "-" is standard input. One file goes to stdout unless you say
    otherwise. What a person must still settle goes to stderr. Exits with 1 if any input was refused.
    """
    destinations = _destinations(jats.files, out, in_place)
    changed: list[InputFile] = []

    def tag(content: bytes, origin: str) -> bytes:
        tagged = tagger.tag(content, origin)
        for finding in (finding for report in tagged.reports for finding in report.findings):
            notice(f"{origin}: {finding}")
        return tagged.content

    def keep(file: InputFile, repacked: Repacked) -> None:
        if repacked.has_changed:
            changed.append(file)
        if file not in destinations:
            shutil.copyfileobj(repacked.content, sys.stdout.buffer)
        elif repacked.has_changed or not in_place:
            _replace(destinations[file], repacked.content)

    for file in progress(jats.files, "Tagging"):
        jats.visit(file, tag, partial(keep, file))
    if destinations or not jats.files:
        notice(f"JATS documents read: {jats.documents:,}; refused: {jats.refused:,}. Files changed: {len(changed):,}.")
    if jats.has_failed:
        sys.exit(1)


def _destinations(files: list[InputFile], out: Path | None, in_place: bool) -> dict[InputFile, Path]:
    """Empty for stdout."""
    is_one_file = len(files) == 1 and files[0].was_named
    is_to_file = out is not None and is_one_file and bool(out.suffix) and not out.is_dir()
    if out and in_place:
        raise click.UsageError("Give --out or --in-place, not both.")
    if (in_place or (out and not is_to_file)) and any(str(file.path) == STANDARD_INPUT for file in files):
        raise click.UsageError("Standard input has no name; send it to stdout, or give --out FILE.")
    if in_place:
        return {file: file.path.resolve() for file in files}
    if out is None:
        if not is_one_file:
            raise click.UsageError("A folder or several files need --out FOLDER, or --in-place.")
        return {}
    destinations = {file: (out if is_to_file else out / file.relative).resolve() for file in files}
    if inputs := {file.path.resolve() for file in files}.intersection(destinations.values()):
        raise click.UsageError(f"That would overwrite the input {min(inputs)}; give another --out, or --in-place.")
    if twice := [path for path, count in Counter(destinations.values()).items() if count > 1]:
        raise click.UsageError(f"Two inputs would both be written to {twice[0]}; tag them apart.")
    return destinations


def _replace(destination: Path, content: IO[bytes]) -> None:
    """All at once, so that a full disk or Ctrl-C cannot leave half an article."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".tag-") as folder:
            staged = Path(folder, destination.name)
            with staged.open("wb") as file:
                shutil.copyfileobj(content, file)
            if destination.exists():
                shutil.copymode(destination, staged)
            staged.replace(destination)
    except OSError as error:
        raise GrantlineError(f"cannot write {destination}: {error.strerror}") from error
