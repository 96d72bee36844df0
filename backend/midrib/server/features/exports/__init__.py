"""Downloads of a dataset's GT as it is now."""
