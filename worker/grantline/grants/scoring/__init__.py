"""Turns features into log-odds, and knows nothing of grants.

`ranker` has the models. `flat_map` and `memo` exist only for speed; with the unboxed vectors they stay in this folder,
so that the stages read as plain Python.
"""
