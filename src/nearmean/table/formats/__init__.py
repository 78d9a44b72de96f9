"""Bytes to raw cells or typed columns, one file for each format."""
