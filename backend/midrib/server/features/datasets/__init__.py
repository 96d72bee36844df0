"""A dataset's settings, progress and dashboard, and deleting it."""
