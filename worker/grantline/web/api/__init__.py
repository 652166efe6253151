"""The HTTP API: a module of routes for each noun. `openapi` describes them, and `exchange` is what they share."""
