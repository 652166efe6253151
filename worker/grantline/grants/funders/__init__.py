"""Funders: where a sentence names them, which one gave a number, and which registry entry that is."""
