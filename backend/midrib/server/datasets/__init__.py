"""Datasets, their members, invites and progress."""
