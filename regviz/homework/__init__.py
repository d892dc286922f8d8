"""Homework by files alone: a lesson goes out without its answers, and what comes back is marked against the lesson."""

ASSIGNMENT_SUFFIX, HAND_IN_SUFFIX = ".regviz-assignment", ".regviz-handin"
