"""What an admin does with other people's accounts."""
