"""Publishers' XML: one parser and one walker, and a vocabulary for each format."""
