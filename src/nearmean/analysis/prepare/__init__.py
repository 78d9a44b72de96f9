"""From a table to the rows as they are clustered."""
