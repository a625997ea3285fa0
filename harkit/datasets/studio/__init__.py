"""The studio: synthetic video of people, rendered on demand from a seed."""
