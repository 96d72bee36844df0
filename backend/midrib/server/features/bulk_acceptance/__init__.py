"""A manager accepts the proposals of a dataset's model for all remaining pictures."""
