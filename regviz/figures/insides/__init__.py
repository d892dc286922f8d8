"""What the upper panel of Fit shows of each kind of model: a file for each `Inside`, named by its value."""
