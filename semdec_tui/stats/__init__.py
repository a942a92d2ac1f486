"""Tallies, intervals and tests. Nothing here does I/O."""
