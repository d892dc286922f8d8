"""Points: typed, generated or read from tables."""
