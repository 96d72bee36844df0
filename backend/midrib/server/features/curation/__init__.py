"""Curations, which are actions on many items at once that can be undone.

Also finding duplicates.
"""
