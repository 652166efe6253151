"""The model file that the replicas watch."""

import random
from pathlib import Path

from grantline.grants.model import DEFAULT_MODEL
from grantline.model.file import pack, read_model_file, unpack
from grantline.model.publish import write_atomically


class WatchedModel:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.versions: list[str] = []  # of every good model so far
        self._publish(DEFAULT_MODEL.read_bytes())

    def publish_new(self) -> str:
        """The default model under a new version, which is returned."""
        model = read_model_file(DEFAULT_MODEL)
        training = {**model.training, "copy": len(self.versions)}
        self._publish(pack(model.kind, model.feature_version, model.parts, training, model.scores))
        return self.versions[-1]

    def corrupt(self, chance: random.Random) -> None:
        """Overwrites the file in place, as a careless copy would."""
        middle = len(self._good) // 2
        truncated = self._good[:middle]
        damaged = truncated + chance.randbytes(64) + self._good[middle + 64 :]
        self.path.write_bytes(chance.choice([truncated, damaged, chance.randbytes(4096)]))

    def restore(self) -> None:
        write_atomically(self._good, self.path)

    def _publish(self, packed: bytes) -> None:
        self._good = packed
        self.versions.append(unpack(packed).version)
        self.restore()
