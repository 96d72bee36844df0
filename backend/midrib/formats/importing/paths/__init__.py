"""What files' paths say: which belong together, and their names, splits and labels."""
