"""Makes a GT folder from a snapshot."""
