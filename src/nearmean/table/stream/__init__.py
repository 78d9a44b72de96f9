"""Tables larger than memory: the sample, scratch files, workers and the memory budget."""
