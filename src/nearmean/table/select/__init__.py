"""Which columns and rows are measurements."""
