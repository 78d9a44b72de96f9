"""The saved model and its file."""
