"""A dataset to try Midrib on, with no download."""
