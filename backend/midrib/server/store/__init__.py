"""The database and the files. It imports no other layer."""
