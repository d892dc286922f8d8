"""Lessons: their file format, the values that their text can quote, and the checks of their questions."""

# The headings of the built-in lessons, in teaching order. Each is a folder under resources/lessons.
TOPICS = {
    "foundations": "Foundations",
    "linear": "Linear regression",
    "bases": "Basis functions",
    "neighbours": "Neighbours and kernels",
    "choosing": "Choosing a model",
    "tables": "Real tables",
    "curves": "Any loss, any curve",
    "flexible": "Flexible models",
}
SUFFIX = ".regviz-lesson"
