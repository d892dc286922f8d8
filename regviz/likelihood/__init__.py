"""The likelihoods of a coin and of a Gaussian."""
