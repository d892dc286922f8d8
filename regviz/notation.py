r"""The letter that stands for a regression's weights.

The app's words hold WEIGHT and its LaTeX holds \weight, until they are shown. A θ that is typed as such is some other
θ, such as the coin's or one in a column's name, and stays as it is.
"""

import re

LETTERS = {"θ": r"\theta", "β": r"\beta", "w": "w"}  # with their LaTeX
USUAL = "θ"
WEIGHT = USUAL + "\N{WORD JOINER}"  # reads as the usual letter, should it ever be shown as it is


def spelt(words: str, letter: str = USUAL) -> str:
    return words.replace(WEIGHT, letter)


def spelt_latex(latex: str, letter: str = USUAL) -> str:
    symbol = f"{{{LETTERS[letter]}}}"
    return re.sub(r"\\[A-Za-z]+|\\.", lambda command: symbol if command[0] == r"\weight" else command[0], latex)
