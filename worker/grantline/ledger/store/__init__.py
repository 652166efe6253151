"""The database: `tables` of `columns`, the `migrations` that make them, and the `database` that opens transactions."""
