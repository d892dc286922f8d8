"""Trees on one input. Their nodes are runs of the sorted points, so prefix sums give the gain of every split.

runs.py lays the points out and grows plain trees, boosting.py and pieces.py boost them, and staircases.py holds them.
"""
