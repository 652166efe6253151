"""The fault harness. It drives `grantline` from outside, and reads and writes Kafka with librdkafka."""
