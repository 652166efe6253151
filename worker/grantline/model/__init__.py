"""The model `file`, a zip of data with a checksum, and how to `publish` and `reload` one."""
