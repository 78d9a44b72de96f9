"""What a cell holds: numbers, decimals, blanks."""
