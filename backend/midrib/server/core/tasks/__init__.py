"""Hands out tasks and takes their answers. What differs between kinds of task is in `kinds`."""
