"""Fits the grant model and measures it."""
