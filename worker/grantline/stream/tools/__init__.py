"""What operators and publishers do to the topics from outside the worker: submit, tail, and replay dead letters."""
