"""The answer, as the API returns it and `article-funding` carries it. Its JSON Schema is in schemas/."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from grantline.answers.carry_over import same_accessions, same_funding
from grantline.answers.corrections import Corrector
from grantline.evaluation.labels import truth_fields
from grantline.exports.target import is_accepted
from grantline.feedback.history import History
from grantline.feedback.message import Feedback
from grantline.records import Credit, Databank, Evidence, Grant, Record, TriageDecision, corrected

State = Literal["waiting", "refused", "review", "accepted", "checked", "withdrawn"]


class VerdictNote(TypedDict):
    """The last verdict on the article's funding."""

    feedback_id: str
    record_id: str
    by: str | None
    at: str | None
    applies: bool  # false once the funding passages have changed
    grants: list[dict[str, Any]]  # as the person gave them


class RefusalNote(TypedDict):
    """Why an article could not be read, and what to do about it."""

    reason: str
    detail: str
    cure: str


class Answer(TypedDict):
    """What is known of one article's funding."""

    article_id: str
    version: int
    state: State
    publisher: str | None
    grants: list[Grant]
    funders: list[Credit]
    databanks: list[Databank]
    no_funding: Evidence | None
    triage: dict[str, TriageDecision]
    verdict: VerdictNote | None
    refusal: NotRequired[RefusalNote]
    record: Record | None


class Checked(NamedTuple):
    """A record with the article's verdicts applied."""

    record: Record
    state: State
    verdict: Feedback | None  # the last one on funding, of those that apply if any do
    applies: bool


def in_force(feedback: Iterable[Feedback]) -> list[Feedback]:
    """One article's feedback, given in the order of its topic, less repeats and what was taken back."""
    history = History[Feedback]()
    for each in feedback:
        history.enter(each, each)
    return [each for _, each in history.sent.values()]


def apply_verdicts(published: Record, verdicts: Iterable[Feedback]) -> Checked:
    """Takes what is `in_force`. Where verdicts differ the later wins, and what it leaves unjudged stays corrected."""
    verdicts = [verdict for verdict in verdicts if verdict.truth.judges_funding]
    current = [verdict for verdict in verdicts if same_funding(verdict.record, published)]
    corrector, record = Corrector(published), published
    for verdict in verdicts:
        if verdict not in current:
            record = corrector.doubted(record, verdict.record, verdict.truth)
    for verdict in current:
        record = corrector.funding(record, verdict.truth)
    for verdict in verdicts:
        if (labels := verdict.truth.databanks) is not None:
            correct = corrector.databanks if same_accessions(verdict.record, published) else corrector.doubted_databanks
            record = correct(record, labels)
    if not verdicts:
        return Checked(record, "review" if doubts(record) else "accepted", None, False)
    is_settled = bool(current) and all(map(is_accepted, record["grants"]))
    return Checked(record, "checked" if is_settled else "review", (current or verdicts)[-1], bool(current))


def doubts(record: Record | Answer) -> set[str]:
    """The reasons for which it needs a person."""
    findings: list[Grant | Credit] = [*record["grants"], *record["funders"]]
    reasons = {each.get("reason", "uncertain") for each in findings if not is_accepted(each)}
    if not all(map(is_accepted, record["databanks"])):
        reasons.add("uncertain_accession")
    return reasons


def bare_answer(article_id: str, state: State, publisher: str | None) -> Answer:
    """For an article that has no standing record."""
    return Answer(
        article_id=article_id,
        version=0,
        state=state,
        publisher=publisher,
        grants=[],
        funders=[],
        databanks=[],
        no_funding=None,
        triage={},
        verdict=None,
        record=None,
    )


def answer_of(published: Record, checked: Checked, publisher: str | None) -> Answer:
    record, verdict = checked.record, checked.verdict
    answer = bare_answer(published["article_id"], checked.state, publisher)
    answer.update({"grants": record["grants"], "funders": record["funders"], "databanks": record["databanks"]})
    answer.update({"no_funding": record.get("no_funding"), "record": published})
    if verdict:
        answer["verdict"] = VerdictNote(
            feedback_id=verdict.feedback_id,
            record_id=verdict.record["record_id"],
            by=verdict.by,
            at=verdict.at.isoformat() if verdict.at else None,
            applies=checked.applies,
            grants=truth_fields(verdict.truth)["grants"],
        )
    return answer


def as_record(answer: Answer) -> Record | None:
    """What exports take. None for an article that is waiting, refused or withdrawn."""
    if answer["record"] is None:
        return None
    record = answer["record"].copy()
    record.update({"grants": answer["grants"], "funders": answer["funders"], "databanks": answer["databanks"]})
    if "no_funding" in record or answer["no_funding"]:
        record["no_funding"] = answer["no_funding"]
    verdict = answer.get("verdict")
    return corrected(record, answer["record"], outdates_verdict=verdict is not None and not verdict["applies"])
