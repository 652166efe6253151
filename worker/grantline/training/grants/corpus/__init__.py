"""Files → documents with labels, given, taken from tags or invented, and where in the text those labels stand."""
