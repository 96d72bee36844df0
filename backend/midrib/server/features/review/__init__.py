"""Items as a manager sees, mends and decides them."""
