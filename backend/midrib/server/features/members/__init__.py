"""A dataset's people: their roles, caps and figures."""
