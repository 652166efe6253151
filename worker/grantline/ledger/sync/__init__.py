"""Keeps the database and Kafka in step.

Each server's `follower` tries for a lease, and the one that has it runs a `session`: read a batch, hand it to the
`projection` in the transaction that also moves the offsets, and let the `relay` send the outbox. So a message counts
once, whatever dies.

A row leaves the outbox only when the projection meets its message on the topic. A new leader fences the `writer` of the
last and reads the topics to their ends before it sends anything. What is then still in the outbox never arrived, so
each message arrives once.

Every server has a `sender`, for the events of its own submissions.
"""
