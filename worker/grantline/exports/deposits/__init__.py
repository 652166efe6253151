"""The formats that databases load unseen, one module an owner.

`funding` turns a record into what all of them say: a flat list of accepted awards, each of one funder. `markup` writes
XML. `medline_agencies` has NLM's own strings, and `jats_version` says which markup each version of JATS allows.
"""
