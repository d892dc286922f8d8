"""See regression happen."""
