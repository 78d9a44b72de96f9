"""Ways out of the local optimum where Lloyd stops."""
