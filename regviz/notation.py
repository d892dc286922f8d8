"""The letter that stands for a regression's weights."""

LETTERS = {"θ": r"\theta", "β": r"\beta", "w": "w"}  # with their LaTeX
USUAL = "θ"
