"""What is saved and undone: the document, the view, edits, history and the file format."""
