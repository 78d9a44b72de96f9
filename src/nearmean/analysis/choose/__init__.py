"""Recommend a number of clusters, and score a partition."""
