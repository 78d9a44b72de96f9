"""`nearmean app`: the command's work in a browser. It computes nothing itself.

The page (static/) keeps each tab's steps. The server keeps files, and hands orders to workers (work/).
"""
