"""Which rows, and which way round: conditions, long tables, transposing, positions in one cell."""
