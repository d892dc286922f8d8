"""Sets of basis functions: their values, and the well-conditioned columns that stand for them."""
