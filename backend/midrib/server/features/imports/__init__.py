"""Uploads of files, and the jobs that preview them and import them as items."""
