"""What the models of typed text share: reading it, naming the inputs in it, and drawing a curve of any shape."""
