"""Searches for a lower SSE than the local optimum at which Lloyd's iteration stops."""
