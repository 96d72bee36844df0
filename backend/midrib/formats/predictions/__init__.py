"""The files that hold a model's output."""
