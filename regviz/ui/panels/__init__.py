"""A file per panel. Panels ask for queries, and never import each other or the window."""
