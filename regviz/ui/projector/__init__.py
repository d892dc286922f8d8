"""Presenter mode: the window as a stage."""
