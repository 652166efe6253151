"""Builds a pipeline from the files that a user names."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grantline.errors import UsageError
from grantline.grants.funders.registry import knowledge_base
from grantline.grants.funders.registry.dumps import parse_dump
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.merge import merge
from grantline.grants.funders.registry.table import Table
from grantline.grants.model import DEFAULT_MODEL, GrantModel
from grantline.model.file import ModelFile, read_model_file, unpack
from grantline.pipeline import Pipeline, Settings
from grantline.sources.streams import decompressed
from grantline.triage.model import TriageModel


def load_pipeline(model: Path | None, triage_model: Path | None, settings: Settings) -> Pipeline:
    triage = TriageModel(read_model_file(triage_model)) if triage_model else None
    return Pipeline(GrantModel(read_model_file(model or DEFAULT_MODEL)), triage, settings)


def check_model(file: ModelFile) -> None:
    """Raises a ModelError unless a worker could serve the file, be it a grant model or a triage model."""
    if file.kind == "triage":
        TriageModel(file)
    else:
        GrantModel(file)


def load_funders(path: Path) -> tuple[Entry, ...]:
    """A registry's dump, or what `funders build` made of several."""
    with reading_funders(path) as data:
        if not data.startswith(b"PK"):
            return tuple(merge(parse_dump(data)))
        file = unpack(data)
        file.require(knowledge_base.KIND, knowledge_base.FEATURE_VERSION)
        return tuple(Table(file.parts).entries())


@contextmanager
def reading_funders(path: Path) -> Iterator[bytes]:
    """The content of a file as it is downloaded: plain, compressed, or ROR's zip. Any error names the file."""
    try:
        yield _unpacked(path.read_bytes())
    except Exception as error:  # each decompressor has errors of its own
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise UsageError(f"cannot use {path} as a list of funders: {cause}") from error


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "rows.npy" in archive.namelist():  # our own
                return data
            # Dumps that hold both of ROR's schemas put "v2" in the newer one's name.
            names = sorted(
                (name for name in archive.namelist() if name.endswith((".json", ".rdf"))),
                key=lambda name: "v2" not in name.rpartition("ror-data")[2],
            )
            if not names:
                raise UsageError("the zip holds no .json or .rdf file")
            return archive.read(names[0])
    return decompressed(data)
