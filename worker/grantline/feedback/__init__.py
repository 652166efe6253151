"""Indexers' verdicts on records.

A verdict travels as a `message`, which programs send or a corrected `sheet` yields. Its `history` says which of an
article's verdicts stands, and the `scoreboard` turns those into the counts behind live precision and recall.
"""
