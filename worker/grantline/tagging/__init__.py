"""A publisher's JATS, held against what its text says: the check before publication, and the completed markup.

`Tagger` is the way in. It takes an article's answer from the text alone, with the funding tags taken out, so that a
tag can neither vouch for itself nor change what a second run finds. A `Comparison` says which tag is which grant and
which funder; `check` turns that into findings, for `report` to write, and `completion` into new markup. `jats_file`
splices that into the file's own bytes, which are never written anew from a tree, and `repacking` puts the file back
into its package, whose `checksums` it renews.
"""
