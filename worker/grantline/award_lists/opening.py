"""What `--awards` names → an award file."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from grantline.award_lists.file import AwardFile, is_packed
from grantline.errors import ModelError, UsageError


def open_awards(path: Path, warn: Callable[[str], None]) -> AwardFile:
    """A packed file, a download or a folder of them. `warn` hears of all that is left out. Raises ModelError."""
    try:
        if not is_packed(path):
            return _pack_download(path, warn)
        with path.open("rb") as packed:
            return AwardFile(packed)
    except OSError as error:
        raise ModelError(f"cannot open the awards in {path}: {error.strerror}") from error
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error
    except UsageError as error:
        raise ModelError(str(error)) from error


def _pack_download(path: Path, warn: Callable[[str], None]) -> AwardFile:
    # Here, since a worker with a packed file needs none of the readers.
    from grantline.award_lists.packing import pack
    from grantline.award_lists.reading.download import Download, Hints

    download = Download(path, Hints())
    with tempfile.TemporaryFile() as packed:
        pack(download.listings(), packed)
        for note in download.notes():
            warn(f"{path}: {note}")
        return AwardFile(packed)
