"""The worker: batches through Kafka exactly once, with dead letters, metrics and health."""
