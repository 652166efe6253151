"""Judges records against labels, the publisher's tags or another model."""
