"""Items and their targets."""
