"""What is known of funders before any article is read: their names, ids, countries, parents and successors.

`knowledge_base.KnowledgeBase` answers every question, in terms of `entry.Entry`. It lays a site's own funders over
those that ship. Each layer is a `table.Table` of arrays, which loads without an object for each funder, and has an
`index.NameIndex` for names that are not spelt as registered. `dumps` reads the registries' files, `merge` joins them.
"""

from pathlib import Path

DEFAULT_REGISTRY = Path(__file__).with_name("default.funders")
