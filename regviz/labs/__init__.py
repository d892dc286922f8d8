"""Likelihoods, loss landscapes and optimisers."""
