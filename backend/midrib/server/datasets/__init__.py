"""Datasets, their settings and their progress."""
