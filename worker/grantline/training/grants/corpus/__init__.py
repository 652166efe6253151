"""Files → documents with labels, whether given or taken from tags, and where in the text those labels stand."""
