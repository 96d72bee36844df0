"""What the files take, for admins."""
