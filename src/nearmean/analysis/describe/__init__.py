"""Say what the clusters are."""
