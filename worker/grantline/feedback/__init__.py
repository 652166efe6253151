"""Indexers' verdicts, as messages and as corrected sheets."""
