"""Hands tasks to people, and takes their answers."""
