"""Clusters whose total weight lies within bounds."""
