"""Blocks → passages: `passages.select_passages` keeps the sentences that could speak of funding.

`cues` spares it most of an article, and `sentences` splits the rest. `words` makes a sentence into words, which take
their classes from `lexicon`, `countries` and `scripts`. `spelling` looks past typography, `denial` marks what did not
pay, and `evidence` and `statements` quote the text for the record.
"""
