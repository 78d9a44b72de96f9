"""What kernels share: reading rows, exact distances, codes of bytes, moves of single rows, and threads."""
