"""The `grantline` command: its `commands`, the `options` that they share, and the `display` of their results."""
