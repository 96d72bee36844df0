"""A whole site as one zip, which restores into either database."""
