"""Gold items: a newcomer's training, and checks that are mixed into the work."""
