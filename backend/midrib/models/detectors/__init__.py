"""Networks that find skeletons in pictures, and their training. They need the extra `models`."""
