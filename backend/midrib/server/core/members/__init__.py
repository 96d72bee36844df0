"""A person's part in a dataset: their place on an invite, their workload, and how it ended."""
