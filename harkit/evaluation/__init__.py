"""Scoring methods fairly, and reproducing the papers' tables."""
