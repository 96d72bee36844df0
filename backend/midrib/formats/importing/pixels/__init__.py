"""Turns pictures and arrays into masks."""
