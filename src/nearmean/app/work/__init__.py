"""What a worker process does: an order in, a reply for the page out."""
