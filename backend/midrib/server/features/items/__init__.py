"""A manager's view of items, and changes to their shapes, scales and targets."""
