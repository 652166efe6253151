"""Fits and measures grant models.

`corpus/` reads labelled documents, `fitting/` learns each stage from them, and `fit` puts the stages in a model file.
`report/` measures a model. `judging` says whether a funder that was found is the labelled one.
"""
