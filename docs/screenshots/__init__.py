"""Takes the pictures in the docs."""
