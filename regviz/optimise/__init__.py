"""How a fit is found: the loss over a model's weights, and the optimisers that descend it."""
