"""Homework in the window: assigning, working, handing in, grading, and the class’s own answers."""
