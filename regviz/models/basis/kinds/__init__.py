"""A file for each basis model, and the parts that only some of them share. sigmoid.py is a short example."""
