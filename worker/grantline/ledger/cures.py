"""What a publisher can do about each refusal."""

from grantline.answers.answer import RefusalNote
from grantline.errors import Reason

NOT_YOURS = "not_yours"
# Refusals that the operator can lift, after which the very same file passes.
LIFTABLE = frozenset(
    (
        NOT_YOURS,
        Reason.OVER_LIMIT,
        Reason.RECORD_TOO_LARGE,
        Reason.CRASHED_WORKER,
        Reason.INTERNAL_ERROR,
    )
)

_ASK = "Ask the operator to look at the dead letter, and to replay it once the fault is mended."
_CURES = {
    Reason.INVALID_EVENT: "Mend the field that the detail names, and submit it again.",
    Reason.EMPTY_CONTENT: "Check that the file was written in full, and submit it again.",
    Reason.BAD_CONTENT_PATH: "Submit the file itself, or put it where the path says.",
    Reason.BAD_ENCODING: "Save the file as UTF-8, and submit it again.",
    Reason.UNSUPPORTED_FORMAT: "Submit the article as JATS or other XML, HTML, PDF, DOCX or plain text.",
    Reason.MALFORMED: "Export the file again from its source: it is damaged or cut short.",
    Reason.SCANNED_PDF: "Submit the XML or the manuscript, or run OCR on the PDF first.",
    Reason.ENCRYPTED: "Submit a copy without a password.",
    Reason.OVER_LIMIT: "Submit a smaller file, such as the article without its figures and supplements.",
    Reason.RECORD_TOO_LARGE: "Ask the operator to raise max.message.bytes of the topic of records, and to replay it.",
    NOT_YOURS: "Check the article's id. If the article has moved to you, ask the operator to submit it in your name.",
}


def refusal_note(reason: str, detail: str) -> RefusalNote:
    return RefusalNote(reason=reason, detail=detail, cure=_CURES.get(reason, _ASK))
