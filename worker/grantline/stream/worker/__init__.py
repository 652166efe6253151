"""The worker: every event yields one result, whatever fails.

The `Worker` takes messages in the order that the `Scheduler` gives, processes them into a `Batch`, commits that in one
transaction, and has the `Tally` count it. The clients belong to a `Session`, which is thrown away at the first failure,
since only the broker then knows what was committed. `Models` swap between batches.
`service` makes a process of all this.
"""
