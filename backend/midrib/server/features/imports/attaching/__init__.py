"""Uploads whose files belong to existing items, as their proposals or their new shapes."""
