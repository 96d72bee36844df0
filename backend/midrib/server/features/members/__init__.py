"""A dataset's people, and their figures."""
