import uuid


def unique(prefix="test"):
    """A name for a topic or a group that no other test on the shared broker has."""
    return f"{prefix}-{uuid.uuid4().hex[:10]}"
