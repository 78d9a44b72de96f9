"""Find the table among raw cells."""
