"""A dataset's settings, guidelines and progress."""
