"""The Kafka client, and the only code that imports it."""
