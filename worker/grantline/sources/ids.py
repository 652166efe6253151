"""Ids for articles that come as files."""

import sqlite3
from typing import Self

from grantline.article import Metadata
from grantline.sources.entries import Identity


def form_id(metadata: Metadata, name: str, publisher: str | None) -> str:
    if metadata.doi:
        return metadata.doi.lower()
    return metadata.pmcid or metadata.pmid or (f"{publisher}/{name}" if publisher else name)


class IdRegister:
    """What each id was first given to. A temporary database, so that ten million ids cost no memory."""

    def __enter__(self) -> Self:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, checksum INT, origin TEXT) WITHOUT ROWID")
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.close()

    def clash(self, identity: Identity, origin: str) -> str | None:
        """Enters an identity. If the id already stands for other content, returns a message that says so."""
        if self._database.execute("INSERT OR IGNORE INTO ids VALUES (?, ?, ?)", (*identity, origin)).rowcount:
            return None
        query = "SELECT origin FROM ids WHERE id = ? AND checksum != ?"
        if not (first := self._database.execute(query, identity).fetchone()):
            return None
        return (
            f"has the id {identity.article_id!r}, as {first[0]} has, but other content; "
            "where records are kept by id, this one replaces that one"
        )
