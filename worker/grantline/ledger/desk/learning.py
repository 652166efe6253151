"""What the latest verdicts have to teach: how many wait for `grantline learn`, and what they correct most often."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from grantline.answers.answer import in_force
from grantline.answers.funders import funder_of, is_named
from grantline.evaluation.labels import Label
from grantline.evaluation.matching import match_grants
from grantline.feedback.message import Feedback, parse_feedback
from grantline.ledger.accounts import Account, Role
from grantline.ledger.ledger import Ledger
from grantline.ledger.store.tables import articles, verdicts
from grantline.records import Grant

LATEST_VERDICTS = 2_000
_COMMONEST = 20


class Correction(NamedTuple):
    """A correction is one kind of change that people make, for one funder."""

    kind: Literal["missed", "false", "funder", "confirmed"]  # the last is a right grant that was sent for review
    found: str | None  # the funder that the model gave
    right: str | None


class Backlog(NamedTuple):
    """The backlog counts articles. A model cannot have learned from verdicts on its own records, so those wait."""

    model: str | None  # that made the newest record
    waiting: int
    waiting_audits: int
    earlier: int  # verdicts on the records of other models
    commonest: list[tuple[Correction, list[str]]]  # of those that wait, each with its articles


def backlog(ledger: Ledger, account: Account) -> Backlog:
    account.require("seeing what waits to be learned", Role.ADMIN)
    with ledger.reading() as connection:
        model = _newest_model(connection)
        latest = _latest_verdicts(connection)
    waiting = [verdict for verdict in latest if verdict.record["model"] == model]
    corrected = defaultdict[Correction, list[str]](list)
    for verdict in waiting:
        for correction in dict.fromkeys(_corrections(verdict)):
            corrected[correction].append(verdict.record["article_id"])
    counts = Counter({correction: len(ids) for correction, ids in corrected.items()})
    commonest = [(correction, corrected[correction]) for correction, _ in counts.most_common(_COMMONEST)]
    audits = sum(verdict.record["audit"] for verdict in waiting)
    return Backlog(model, len(waiting), audits, len(latest) - len(waiting), commonest)


def _newest_model(connection: Connection) -> str | None:
    query = select(articles.c.model).where(articles.c.model.is_not(None)).order_by(articles.c.id.desc()).limit(1)
    model: str | None = connection.scalar(query)
    return model


def _latest_verdicts(connection: Connection) -> list[Feedback]:
    """Each article's last verdict on funding."""
    query = select(verdicts.c.article, verdicts.c.message).order_by(verdicts.c.id.desc()).limit(LATEST_VERDICTS)
    by_article = defaultdict[int, list[Feedback]](list)
    for article, message in connection.execute(query):
        by_article[article].insert(0, parse_feedback(message))
    standing = ([each for each in in_force(sent) if each.truth.judges_funding] for sent in by_article.values())
    return [of_article[-1] for of_article in standing if of_article]


def _corrections(verdict: Feedback) -> Iterator[Correction]:
    matching = match_grants(verdict.record["grants"], verdict.truth)
    yield from (Correction("missed", None, _right(label)) for label in matching.missed)
    yield from (Correction("false", _found(grant), None) for grant in matching.false)
    for grant, label in matching.pairs:
        funder, named = grant["funder"], label.named_funder
        if named and not (funder and is_named(funder, named)):
            yield Correction("funder", _found(grant), _right(label))
        elif grant["status"] == "review":
            yield Correction("confirmed", _found(grant), _found(grant))


def _found(grant: Grant) -> str | None:
    return grant["funder"]["name"] if grant["funder"] else None


def _right(label: Label) -> str | None:
    return funder_of(label.named_funder)["name"] if label.named_funder else None
