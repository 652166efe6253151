"""Publishers' web pages."""
