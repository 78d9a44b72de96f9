"""Nearest centres for one block of rows. Every assigner gives the same labels."""
