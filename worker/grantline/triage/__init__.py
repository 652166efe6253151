"""Decides which curators should read an article: concepts, rules and the fitted scorers."""
