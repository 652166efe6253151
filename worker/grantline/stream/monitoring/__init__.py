"""What an operator sees of a worker.

`Metrics` lists every series, and `Health` knows whether the loop turns and gets work done. `endpoints` serves both over
HTTP, and the `watchdog` ends a worker that stays stalled. `feedback` turns indexers' verdicts into live precision.
"""
