"""What the pictures of trees are made of: a diagram, the gains of the splits, and the regions on the canvas."""
