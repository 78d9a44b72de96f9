"""What is said about the columns and rows of a table."""
