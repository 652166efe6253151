"""What Grantline costs, against the least that any XML tool pays. docs/performance.md gives the method."""
