"""The database and the store of files. This layer imports only the settings."""
