"""From raw material to measurements: ratings, scores, formulas, and one row for each name of a log."""
