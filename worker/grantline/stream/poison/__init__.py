"""Events that crash or hang a worker."""
