"""Rows as users keep them: in a column of vectors, and in shards that are read again for each pass."""
