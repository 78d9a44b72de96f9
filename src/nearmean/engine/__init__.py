"""Search, seeding, the Lloyd loop, sources, assigners and kernels. Each imports only those after it."""
