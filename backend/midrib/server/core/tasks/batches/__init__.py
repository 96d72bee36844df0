"""Many of a person's prune tasks at once, for a grid or a script."""
