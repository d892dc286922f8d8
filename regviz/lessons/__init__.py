"""Guided lessons: their files and their checks."""
