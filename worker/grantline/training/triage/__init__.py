"""Makes and measures triage models.

A `recipe` holds the user's choices: a curator's `profile`, `ontologies`, and rules from `proposals`. `fitting` applies
one of the `methods` to labelled `examples` and curators' `verdicts`, and `assembly` packs the result. `evaluation` and
`drift` judge it.
"""
