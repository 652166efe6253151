"""Passages → numbers: `finding.find_numbers` says which spans are grant numbers.

`candidates` offers every span that could be one, less what `not_grants` rules out. `bayes` drops irrelevant sentences,
and a ranker chooses by `features`. `formats`, `nih` and `institutes` know how large funders spell their numbers.
`shorthand` writes out ranges and DOIs, and `tags` takes numbers from a publisher's markup. `number` has the one rule
for whether two are the same.
"""
