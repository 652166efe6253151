"""The input of `tag` and `check`: JATS files, alone or in folders and packages, and answers that already stand."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click
import orjson

from grantline.answers.answer import as_record
from grantline.answers.carry_over import for_file
from grantline.cli.display.progress import notice
from grantline.cli.options.pipeline import PipelineOptions, pipeline_options
from grantline.errors import Refusal, UsageError
from grantline.records import Record
from grantline.sources import read_rows
from grantline.sources.streams import STANDARD_INPUT, as_refusal, open_input, origin_of
from grantline.tagging.jats_file import no_jats
from grantline.tagging.repacking import Editor, Repacked, Repacker, may_hold_jats
from grantline.tagging.tagger import Tagger


class InputFile(NamedTuple):
    """A file to read, and its path within the folder that was named, or else its name."""

    path: Path
    relative: Path
    was_named: bool


class JatsInput:
    """The files of one run. It tells the user of each that it cannot read, and counts them."""

    def __init__(self, paths: tuple[str, ...]) -> None:
        self.files = [file for path in map(Path, paths) for file in _files_at(path)]
        self.documents = self.refused = 0

    def visit(self, file: InputFile, edit: Editor, keep: Callable[[Repacked], None] = lambda _: None) -> None:
        """Shows `edit` each JATS document in a file and then, if there was one, hands `keep` the file as edited."""
        origin = origin_of(file.path)
        with Repacker(edit) as repacker:
            try:
                stream = repacker.enter_context(open_input(file.path))
            except OSError as error:
                self._refuse(origin, as_refusal(error))
                return
            if repacked := repacker.repack(stream, origin):
                self.documents += repacker.documents
                keep(repacked)
            elif file.was_named and not repacker.refusals:
                self._refuse(origin, no_jats())
                return
            for place in repacker.passed_over:
                notice(f"{place}: passed over: not JATS")
            for place, refusal in repacker.refusals:
                self._refuse(place, refusal)

    @property
    def has_failed(self) -> bool:
        return bool(self.refused) or not self.documents

    def _refuse(self, origin: str, refusal: Refusal) -> None:
        notice(f"{origin}: refused: {refusal}")
        self.refused += 1


def jats_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the arguments to a command, which receives `jats` and `tagger`."""

    @click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True))
    @click.option(
        "--answers",
        type=click.Path(exists=True, dir_okay=False),
        help="JSON Lines of the API's answers, or of records, to use for their articles in place of the model's.",
    )
    @pipeline_options
    @functools.wraps(command)
    def bundled(paths: tuple[str, ...], answers: str | None, pipeline_options: PipelineOptions, **others: Any) -> Any:
        given = _read_answers(answers) if answers else {}

        def answer_for(own: Record, ids: list[str], checksum: str) -> Record:
            known = next((given[name.lower()] for name in (checksum, *ids) if name.lower() in given), None)
            answer = known and for_file(known, own, checksum)
            if answers and not answer:
                cause = "its answer is of other funding statements" if known else "not among the answers"
                notice(f"{own['article_id']}: {cause}, so the model's is used")
            return answer or own

        return command(jats=JatsInput(paths), tagger=Tagger(pipeline_options.load(), answer_for), **others)

    return bundled


def _files_at(path: Path) -> Iterator[InputFile]:
    if str(path) == STANDARD_INPUT or not path.is_dir():
        yield InputFile(path, Path(path.name), was_named=True)
        return
    for file in sorted(path.rglob("*")):
        if file.is_file() and may_hold_jats(str(file.relative_to(path))):
            yield InputFile(file, file.relative_to(path), was_named=False)


def _read_answers(path: str) -> dict[str, Record]:
    answers = {}
    for origin, row in read_rows(path):
        if isinstance(row, Refusal):
            raise UsageError(f"{origin}: {row.detail}")
        try:
            fields = orjson.loads(row)
            record = as_record(fields) if "record" in fields else fields
            if record and not Record.__required_keys__ <= record.keys():
                raise KeyError(min(Record.__required_keys__ - record.keys()))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UsageError(f"{origin}: this is neither an answer nor a record ({error!r})") from error
        if record and record["content_sha256"]:
            answers[record["article_id"].lower()] = answers[record["content_sha256"]] = record
    return answers
