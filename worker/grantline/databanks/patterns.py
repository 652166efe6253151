"""Regular expressions that are compiled when first needed: most articles need none, and start-up stays short."""

import re
from functools import cache

compiled = cache(re.compile)


class Words:
    """Alternatives that match as whole words."""

    def __init__(self, *alternatives: str) -> None:
        self._pattern = rf"\b(?:{'|'.join(alternatives)})\b"

    def occur_in(self, text: str) -> bool:
        return compiled(self._pattern).search(text) is not None
