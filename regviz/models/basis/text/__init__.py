"""A basis model written out: as formulas, as an equation with its numbers, and as a script."""
