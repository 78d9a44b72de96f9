"""The stages that a plan is made of. Each is a small value that knows how to run itself."""
