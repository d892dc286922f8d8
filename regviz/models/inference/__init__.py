"""What follows from a fit: tests, intervals, diagnostics and its summary. All of it is worked out on request."""
