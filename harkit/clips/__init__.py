"""Clips, data sets of clips, and reading video."""
