"""Routes that complete or check the funding markup of a publisher's JATS. They store nothing."""

import shutil
from contextlib import suppress
from functools import cache, partial
from typing import IO, Annotated, Any, Literal

from anyio import to_thread
from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse

from grantline.answers.answer import as_record
from grantline.answers.carry_over import for_file
from grantline.errors import Refusal
from grantline.ledger.accounts import Account
from grantline.ledger.articles import get_answer
from grantline.ledger.errors import NotFound
from grantline.ledger.ledger import Ledger
from grantline.loading import load_pipeline
from grantline.pipeline import Pipeline, Settings
from grantline.records import Record
from grantline.tagging.check import Kind
from grantline.tagging.jats_file import no_jats
from grantline.tagging.repacking import Editor, Repacker
from grantline.tagging.report import REPORT_FORMATS
from grantline.tagging.tagger import Checker, Tagger
from grantline.web.api.exchange import Label, UploadedFile
from grantline.web.api.openapi import FILE_BODY, replies
from grantline.web.services import Caller, Using

router = APIRouter(tags=["tagging"])

_CHUNK_BYTES = 1 << 20
_ROUTE: dict[str, Any] = {"openapi_extra": FILE_BODY, "response_class": Response, **replies(200, None, 413, 415)}


@cache
def _shipped_pipeline() -> Pipeline:
    """Loaded on first use, since a server needs a model for nothing else."""
    return load_pipeline(None, None, Settings())


def _tagger(services: Using, account: Caller) -> Tagger:
    return Tagger(_shipped_pipeline(), partial(_standing_answer, services.ledger, account))


_Tagger = Annotated[Tagger, Depends(_tagger)]
_Name = Annotated[Label, Query(description="The file's name, for messages and reports.")]


@router.post("/api/tag", **_ROUTE)
async def tag(services: Using, tagger: _Tagger, file: UploadedFile, name: _Name = None) -> Response:
    """The body is a JATS file or a package. It comes back with its funding markup completed."""

    def edit(content: bytes, origin: str) -> bytes:
        return tagger.tag(content, origin).content

    await to_thread.run_sync(_rewrite, file, name, edit, limiter=services.upload_threads)
    return StreamingResponse(iter(partial(file.read, _CHUNK_BYTES), b""), media_type="application/octet-stream")


@router.post("/api/check", **_ROUTE)
async def check(
    services: Using,
    tagger: _Tagger,
    file: UploadedFile,
    name: _Name = None,
    to: Literal["json", "csv", "html"] = "json",
    ignore: Annotated[tuple[Kind, ...], Query(description="Kinds of finding to leave out.")] = (),
) -> Response:
    """The body is a JATS file or a package. The report says where its funding tags and its text disagree."""
    checker, document = Checker(tagger), REPORT_FORMATS[to]
    await to_thread.run_sync(_rewrite, file, name, checker, limiter=services.upload_threads)
    reports = "".join(document.render(report.without(ignore), origin) for report, origin in checker.reports)
    return Response(document.start + reports + document.end, media_type=document.media_type)


def _rewrite(file: IO[bytes], name: str | None, edit: Editor) -> None:
    """All or nothing, since a reply that is a file has no place to say what was passed over."""
    with Repacker(edit) as repacker:
        repacked = repacker.repack(file, name or "upload")
        if repacked is None or repacker.refusals:
            origin, refusal = next(iter(repacker.refusals), (name or "upload", no_jats()))
            raise Refusal(refusal.reason, f"{origin}: {refusal.detail}")
        if repacked.has_changed:
            file.seek(0)
            shutil.copyfileobj(repacked.content, file)
            file.truncate()
    file.seek(0)


def _standing_answer(ledger: Ledger, account: Account, own: Record, ids: list[str], checksum: str) -> Record:
    """The ledger's answer, with any verdict, unless the file says something else about its funding."""
    for article_id in ids:
        with suppress(NotFound):
            standing = as_record(get_answer(ledger, account, article_id))
            if standing and (answer := for_file(standing, own, checksum)):
                return answer
    return own
