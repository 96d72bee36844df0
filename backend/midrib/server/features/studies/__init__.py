"""The perception study."""
