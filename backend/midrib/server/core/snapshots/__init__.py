"""A dataset at one moment, and its GT folder. Exports and releases both start here."""
