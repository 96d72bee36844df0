"""Each target's final ground truth."""
