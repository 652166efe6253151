"""Which text of an event is triaged, in training and in serving alike."""

from typing import NamedTuple

from grantline.article import Article, Metadata, Zone
from grantline.events import Event
from grantline.records import TriageMetadata

# A record must fit its topic, whatever was sent as an abstract.
_SHOWN_CHARACTERS = 20_000


class Fields(NamedTuple):
    """The parts of an article that triage reads."""

    title: str
    abstract: str
    mesh: tuple[str, ...]
    full_text: str

    def for_curators(self) -> TriageMetadata:
        mesh = _shortened("\n".join(self.mesh)).splitlines()
        return TriageMetadata(title=_shortened(self.title), abstract=_shortened(self.abstract), mesh=mesh)


def fields_of(event: Event, article: Article | None, with_full_text: bool) -> Fields:
    """The event's own fields win over the article's. For the full text, read the article without a scanner."""
    metadata = article.metadata() if article else Metadata()
    blocks = article.blocks if article and with_full_text else []
    return Fields(
        event.title or metadata.title,
        event.abstract or metadata.abstract,
        event.mesh or metadata.mesh,
        "\n".join(block.text for block in blocks if block.zone is Zone.BODY),
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + " […]"
