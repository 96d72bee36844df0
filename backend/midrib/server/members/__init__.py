"""A dataset's people: their roles, their limits and their figures."""
