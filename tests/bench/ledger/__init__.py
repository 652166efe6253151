"""Look-ups, first pages and ingestion on a ledger that holds a million articles."""
