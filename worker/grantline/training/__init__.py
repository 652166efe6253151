"""Corpora, fitting and evaluation. The running worker never imports this package."""
