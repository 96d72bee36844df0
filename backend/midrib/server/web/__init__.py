"""The HTTP plumbing that all routes share. This layer knows no feature."""
