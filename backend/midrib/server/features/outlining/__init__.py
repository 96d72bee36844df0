"""A worker's help while someone outlines a photograph."""
