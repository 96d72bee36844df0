"""A person's part in a dataset: qualifying, what they have done, and how it ended."""
