"""The model file: a zip of JSON and numpy arrays, data only, under one checksum."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from grantline.errors import ModelError

FORMAT_VERSION = 1
MAX_FILE_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 1 << 30
_MANIFEST = "manifest.json"
_CHECKSUM = "sha256"


@dataclass(frozen=True)
class ModelFile:
    """A model file's manifest and members, checked against its checksum."""

    kind: str  # "grants" or "triage"
    feature_version: int
    training: dict[str, Any]
    scores: dict[str, Any]
    parts: dict[str, Any]  # arrays and JSON values, by name
    checksum: str

    @property
    def version(self) -> str:
        return self.checksum[:8]

    def require(self, kind: str, feature_version: int) -> None:
        if self.kind != kind:
            raise ModelError(f"this is a {self.kind} model, and a {kind} model is needed here")
        if self.feature_version != feature_version:
            raise ModelError(
                f"the model needs version {self.feature_version} of the {kind} features and this release has "
                f"version {feature_version}; use the release that trained it, or train it again"
            )


def pack(
    kind: str, feature_version: int, parts: Mapping[str, Any], training: Mapping[str, Any], scores: Mapping[str, Any]
) -> bytes:
    """The same arguments give the same version string."""
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "feature_version": feature_version,
        "training": training,
        "scores": scores,
    }
    members = {_MANIFEST: orjson.dumps(manifest, option=orjson.OPT_INDENT_2)}
    members.update(_encode_part(name, value) for name, value in parts.items())
    members[_CHECKSUM] = _checksum(members).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unpack(packed: bytes) -> ModelFile:
    try:
        members = _members(packed)
        manifest = orjson.loads(members[_MANIFEST])
        if manifest["format_version"] != FORMAT_VERSION:
            raise ModelError(
                f"the model file has format {manifest['format_version']!r} and this release reads format "
                f"{FORMAT_VERSION}; upgrade Grantline"
            )
        checksum = members.pop(_CHECKSUM).decode()
        if checksum != _checksum(members):
            raise ModelError("the model file does not match its checksum; copy it again")
        parts = dict(_decode_part(name, data) for name, data in members.items() if name != _MANIFEST)
        return ModelFile(
            manifest["kind"], manifest["feature_version"], manifest["training"], manifest["scores"], parts, checksum
        )
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise ModelError(f"the file is truncated, damaged or not a Grantline model ({error})") from error


def read_model_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise ModelError(f"{path} has {size:,} bytes, and a model file has at most {MAX_FILE_BYTES:,}")
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from error


def read_model_file(path: Path) -> ModelFile:
    packed = read_model_bytes(path)
    try:
        return unpack(packed)
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error


def _members(packed: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ModelError(f"the model file unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
        return {name: archive.read(name) for name in archive.namelist()}


def _checksum(members: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(members):
        digest.update(f"{name}\0{len(members[name])}\0".encode())
        digest.update(members[name])
    return digest.hexdigest()


def _encode_part(name: str, value: Any) -> tuple[str, bytes]:
    if not isinstance(value, np.ndarray):
        return f"{name}.json", orjson.dumps(value)
    saved = io.BytesIO()
    np.save(saved, value, allow_pickle=False)
    return f"{name}.npy", saved.getvalue()


def _decode_part(member: str, data: bytes) -> tuple[str, Any]:
    name, _, extension = member.rpartition(".")
    return name, np.load(io.BytesIO(data), allow_pickle=False) if extension == "npy" else orjson.loads(data)
