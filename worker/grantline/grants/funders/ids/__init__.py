"""A name in an article → the funder that it means, or none.

`query` widens the name to the words around it that qualify it. `candidates` retrieves the funders that it could be, and
`likeness` says how well each one's names fit. None of that depends on the article, so the `linker` remembers it. The
`resolver` of one article adds the `context`, which is its countries, its other funders and the number, and has the
linker's ranker weigh it all. `usage` counts what names and shapes of number have meant in labelled articles.
"""

from pathlib import Path

DEFAULT_LINKER = Path(__file__).with_name("default.linker")
