"""The GT folder: its parts, its writer and its reader."""
