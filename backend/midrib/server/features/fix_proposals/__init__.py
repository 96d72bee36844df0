"""A manager's view of an item's fixes, and their decisions on those that were proposed."""
