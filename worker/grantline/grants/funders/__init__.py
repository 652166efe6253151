"""Passages → funders: `mentions.MentionIndex` finds the names, and `ids/` links one to its registry entry.

`spans` offers what could be a name, by its shape or by the knowledge base in `registry/`. `wording` cuts a
mention to the record's names. `sameness` has the one rule for whether two funders are the same.
"""
