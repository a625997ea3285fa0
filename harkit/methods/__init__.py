"""Method, and one short module per paper that assembles it from vision and models."""
