"""Estimators on plain arrays."""
