"""The skeleton that the editor opens with, and how it is learned from decisions."""
