"""SIMD primitives, row access and the thread pool."""
