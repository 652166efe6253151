"""Funders' own lists of their awards, and what they say of an article's grants. Only `--awards` imports this.

    reading/   a download → listings          listing    one award, and the keys by which it is found
    packing    listings → the packed file     file       the packed file, opened
    opening    what a user names → a file     matching   a record's grants, checked against the files

A download is packed as it is opened, so there is one way to look an award up, and none holds a list in memory.
"""
