"""Apache Kafka on this machine, for trying things out and for tests. Never for production."""
