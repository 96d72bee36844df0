"""Backs up a whole site as one zip, which can be restored into either kind of database."""
