"""Turns features into log-odds, and knows nothing of grants.

`ranker` has the models. The rest exists only for speed; with the unboxed vectors it stays in this folder, so that the
stages read as plain Python.
"""
