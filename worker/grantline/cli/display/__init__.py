"""What the commands show: records on stdout, and progress and notices on stderr."""
