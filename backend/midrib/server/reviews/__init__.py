"""What a manager does about an item's decision."""
