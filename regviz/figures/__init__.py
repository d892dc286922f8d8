"""What is drawn, as values: `picture(state, results)` for the canvas and each panel. Nothing here knows Qt."""
