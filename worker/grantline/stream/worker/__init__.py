"""The worker: batches through Kafka exactly once."""
