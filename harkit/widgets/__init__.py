"""The player, and the explorers and trainer built on it."""
