"""Blocks → passages: `passages.select_passages` keeps the sentences that could speak of funding.

`cues` spares it most of an article, and `sentences` splits the rest. `words` makes a sentence into words, which take
their classes from `lexicon` and `countries`. `spelling` looks past typography.
"""
