"""Parts of the client library that are replaced from outside: its connections, and its reader of record batches."""
