"""What a job works out before items are curated."""
