"""A shape's over-complete medial axis, on which every skeleton is a choice."""
