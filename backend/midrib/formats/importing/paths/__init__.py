"""Reads what files' paths say: which files belong together, and their names, splits and labels."""
