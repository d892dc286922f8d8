"""The canvas: a file per layer and per tool."""
