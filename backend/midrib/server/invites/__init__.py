"""Links by which people join a dataset."""
