"""The rules of a dataset's own model that several features share."""
