"""Signing in, invites, and the admin's view of accounts."""
