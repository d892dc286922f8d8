"""Regression trees, and the forests and boosted sums that are made of them.

growing.py is the definition. It grows many trees at once, a level at a time, so the folds of a validation or the trees
of a forest share each call to NumPy. Start there, then at ensembles.py and model.py.

    kinds/  a file for each model: its parameters and its words
    fast/   the same trees with one input, where a node is a run of sorted points
"""

from regviz.models.trees.kinds.boosting import Boosting
from regviz.models.trees.kinds.forest import Forest
from regviz.models.trees.kinds.tree import Tree

__all__ = ["Boosting", "Forest", "Tree"]
