"""Frozen questions about a document, and a bounded cache of their answers."""
