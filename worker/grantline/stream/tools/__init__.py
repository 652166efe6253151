"""What is done to the topics from outside the worker: submit, tail, replay, watch the backlog, and carry models."""
