"""The parts of a record in words, alike in the table, the page and the sheet."""

from collections.abc import Iterable, Iterator

from grantline.records import Credit, Grant, Organization, Recipient


def names(bodies: Iterable[Organization]) -> str:
    return "; ".join(body["name"] for body in bodies)


def people(recipients: Iterable[Recipient]) -> str:
    return "; ".join(map(_person, recipients))


def _person(recipient: Recipient) -> str:
    if not recipient["surname"]:
        return recipient["as_written"]
    return " ".join(filter(None, (recipient["given_names"], recipient["surname"])))


def grant_details(grant: Grant) -> Iterator[str]:
    """What goes under the funder's name, a line each."""
    yield from _labelled(
        {
            "with": names(grant.get("co_funders", [])),
            "or": names(grant.get("runners_up", [])),
            "programme": grant.get("programme"),
            "DOI": grant.get("doi") if grant.get("doi") != grant["number"] else None,
            "to": people(grant.get("recipients", [])),
        }
    )


def credit_details(credit: Credit) -> Iterator[str]:
    yield from _labelled({"to": people(credit.get("recipients", []))})


def _labelled(texts: dict[str, str | None]) -> Iterator[str]:
    return (f"{label}: {text}" for label, text in texts.items() if text)
