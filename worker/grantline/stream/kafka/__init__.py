"""The Kafka client, and the only code that imports kafka-python.

A `Connection` says how to reach a cluster, and a `KafkaCluster` opens a `Consumer`, a `Producer` or an `Inspector`
there. They speak in the types of `messages`, bound every call in time, and raise only our own errors. `ports` is
the part of them that the worker uses, so that its tests can run on a fake.

Where the library's public call can hang or mislead, its private parts are used instead. That is why its version is
pinned exactly; tests/stream/kafka/test_client_traps.py shows each fault on a real broker.
"""
