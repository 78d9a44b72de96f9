"""Make a `Table` of the columns and rows that were chosen, whole or chunk by chunk."""
