"""A dataset's decisions as a GT folder."""
