"""What answers the browser. It runs no analysis, so it stays quick and outlives any bad file."""
