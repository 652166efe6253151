"""Judges records: against a person's `labels`, the publisher's `tags`, or a `shadow` model.

`matching` pairs found grants with labelled ones, for feedback, labelled sets and training alike.
"""
