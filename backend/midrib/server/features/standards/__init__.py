"""The rule that chooses the skeleton that the editor opens with."""
