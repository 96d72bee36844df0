"""The error for input that Midrib refuses."""


class InputError(ValueError):
    """The input cannot be used. The message says why, in words meant for the user."""
