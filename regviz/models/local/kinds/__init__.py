"""A file for each local model, and the declarations that they share."""
