"""Actions on many items at once, and undoing them."""
