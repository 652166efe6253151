"""The registries' dumps → a packed table of funders."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from grantline.errors import UsageError
from grantline.grants.funders.registry.dumps import keys_of, parse_dump
from grantline.grants.funders.registry.entry import Entry, ror_id
from grantline.grants.funders.registry.knowledge_base import FEATURE_VERSION, KIND, KnowledgeBase
from grantline.grants.funders.registry.merge import merge
from grantline.grants.funders.registry.table import table_parts
from grantline.loading import reading_funders
from grantline.model.file import pack
from grantline.training.extra import needs_train_extra
from grantline.version import __version__

# Names that authors use and that neither registry has, as rows of a dump.
ALIASES = Path(__file__).with_name("aliases.jsonl")
_USES_OF_A_MERE_WORD = 250


def build_registry(dumps: Sequence[Path], earlier: KnowledgeBase | None) -> bytes:
    """Neither registry's dump says how often a funder is credited, so an `earlier` knowledge base is asked."""
    lists = [path for path in dumps if ".yaml" not in path.suffixes]
    if not lists:
        raise UsageError("a list of names only adds to a dump of ROR or of the Funder Registry; name one too")
    accounts = [entry for path in lists for entry in _read(path)]
    rors, fundrefs = {entry.ror for entry in accounts}, {entry.fundref for entry in accounts}
    accounts += [entry for path in dumps if path not in lists for entry in _read_names(path) if entry.ror in rors]
    accounts += [entry for entry in _read(ALIASES) if entry.fundref in fundrefs]
    entries = without_mere_words(merge(_weighted(entry, earlier) for entry in accounts))
    training = {
        "grantline": __version__,
        "sources": [path.name for path in dumps],
        "funders": len(entries),
        "names": sum(len(entry.keys) for entry in entries),
    }
    return pack(KIND, FEATURE_VERSION, table_parts(entries), training, {})


def without_mere_words(entries: list[Entry]) -> list[Entry]:
    """ "Foundation S" comes to "foundation" as a key, and a programme is also listed as "Health". Neither is a name."""
    uses = Counter(stem for entry in entries for key in entry.keys for stem in key.split())
    return [entry._replace(keys=[key for key in entry.keys if uses[key] < _USES_OF_A_MERE_WORD]) for entry in entries]


def _read(path: Path) -> list[Entry]:
    with reading_funders(path) as data:
        return parse_dump(data, funders_only=True)


def _read_names(path: Path) -> Iterator[Entry]:
    """InvenioRDM's vocabulary of ROR's names: YAML, with a `title` in each language."""
    with needs_train_extra():
        import yaml

    with reading_funders(path) as data:
        for row in yaml.load(data, yaml.CBaseLoader):  # which reads every scalar as a string, and runs nothing
            yield Entry(row["name"], ror=ror_id(row["id"]), keys=keys_of([row["name"], *row["title"].values()]))


def _weighted(entry: Entry, earlier: KnowledgeBase | None) -> Entry:
    known = earlier.get(entry.fundref) if earlier and entry.weight == 1 else None
    return entry._replace(weight=known.weight) if known else entry
