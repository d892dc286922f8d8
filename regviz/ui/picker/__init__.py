"""Choosing a model: a box that opens a grid of every model, each drawn as its own fit to the points."""
