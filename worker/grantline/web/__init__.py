"""What `grantline serve` shows over HTTP. It is thin: every rule, and every check of who may do what, is the ledger's.

`app` puts the parts together, `api/` is for programs, and `monitoring` for probes and Prometheus. `services` is what a
route may use, and `problems` turns every error into an RFC 9457 document.
"""
