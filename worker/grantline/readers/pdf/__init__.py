"""PDF: a child process extracts the lines, and the parent puts them in reading order."""
