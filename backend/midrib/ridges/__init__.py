"""The ridge filter, which finds thin strands in a photograph with no training."""
