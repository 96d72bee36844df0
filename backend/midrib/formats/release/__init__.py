"""The files that a release has besides its GT folder."""
