"""Makes the two files that ship with the code: `registry` from the registries' dumps, and `linker` from labelled names.

Neither depends on a grant model, and every grant model uses both.
"""
