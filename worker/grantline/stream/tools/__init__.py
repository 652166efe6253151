"""What operators do to the topics."""
