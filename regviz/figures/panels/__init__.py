"""A file for each panel: `wants(state)`, `picture(state, results)`, and the pointer's fields that it WATCHES."""
