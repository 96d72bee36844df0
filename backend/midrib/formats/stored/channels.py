"""The roles under which an item keeps the channels that its picture is blended from."""

CHANNEL_NAMES = "channel_names"  # a JSON list, with an empty name where the file states none


def channel_role(number: int) -> str:
    """The role of a channel's 8-bit grey PNG. The number counts from 1."""
    return f"channel {number}"
