"""Computer vision: arrays in, arrays out."""
