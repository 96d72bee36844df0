"""Shows admins how much room the files take, and starts sweeps."""
