"""A detector's predictions, scored against a release."""
