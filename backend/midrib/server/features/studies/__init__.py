"""The perception study, in which people pick one of several skeletons for each shape."""
