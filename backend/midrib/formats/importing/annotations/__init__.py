"""Readers of other tools' annotation formats, one file for each."""
