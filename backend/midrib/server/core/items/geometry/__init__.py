"""Computes an item's targets and skeletons. Only workers import this."""
