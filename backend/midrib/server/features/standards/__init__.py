"""A dataset's standard: the rule that chooses the suggestion that the editor opens with."""
