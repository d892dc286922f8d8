"""The likelihood labs, pictured as the panels are."""
