"""Choosing between models: splits, cross-validation, sweeps and simulations."""
