"""Kills servers and their database under a load of events and verdicts, then accounts for everything."""
