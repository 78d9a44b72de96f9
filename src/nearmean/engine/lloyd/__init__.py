"""The one iteration driver."""
