"""Plain files: archives, pictures, text and their names."""
