"""An issue's files, packed and unpacked."""

import io
import tarfile
import zipfile

from tests.tagging.articles import article

ARTICLE = article().encode()
AWARD = b"<award-id>209999/Z/17/Z</award-id>"
MEMBERS = {"issue/a.xml": ARTICLE, "issue/figure.tif": b"II*\0", "manifest.xml": b"<manifest/>"}


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return packed.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return {name: package.read(name) for name in package.namelist()}


def tarred(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as package:
        for name, content in members.items():
            (header := tarfile.TarInfo(name)).size = len(content)
            package.addfile(header, io.BytesIO(content))
    return packed.getvalue()


def untarred(content):
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:gz") as package:
        return {member.name: package.extractfile(member).read() for member in package}
