"""Suggests the strands of a tree from its mask, where they touch, cross and run in bundles."""
