"""The data sets that load by name: public ones, folders, and the synthetic studio."""
