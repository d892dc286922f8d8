"""Bringing work in and taking it out."""
