"""Whether the records are right: indexers' verdicts, publishers' tags, a labelled set and a shadow model."""
