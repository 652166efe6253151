"""Passages → funders: `mentions.MentionIndex` finds the names, and `resolve.Resolver` links one to its registry entry.

`spans` offers what could be a name, by its shape or by the `directory`, which `registries` fills. `wording` cuts a
mention to the record's names. `sameness` has the one rule for whether two funders are the same.
"""
