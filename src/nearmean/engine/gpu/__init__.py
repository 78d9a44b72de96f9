"""Rows on an NVIDIA GPU, through PyTorch and Triton. Only `device` can be imported without them."""
