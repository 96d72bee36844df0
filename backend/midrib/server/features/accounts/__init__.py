"""Signing in, passwords and API tokens, and the admin's list of accounts."""
