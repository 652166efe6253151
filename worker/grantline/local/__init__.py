"""Apache Kafka and workers on this machine, for the demo, the tests and the benchmarks. Never for production.

A `cluster` is made of nodes that run from Maven's `jars`, or is one `container`; `choice` takes what the machine has.
"""
