"""Judging models on points that they did not see: splits, scores, sweeps and simulations."""
