"""Counts the votes on each target, with no geometry, and says which more are wanted."""
