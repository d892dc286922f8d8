"""Trees on one input. Their nodes are runs of the sorted points, so prefix sums give the gain of every split.

runs.py lays the points out and grows plain trees, and staircases.py holds them. boosting.py boosts them; outright.py
does so faster on a few points, and pieces.py on many.
"""
