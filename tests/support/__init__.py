"""Helpers for tests that use a broker or a `grantline` process."""
