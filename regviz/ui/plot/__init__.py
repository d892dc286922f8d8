"""Plots: figures made of marks, painted in pixels."""
