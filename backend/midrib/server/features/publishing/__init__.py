"""Exports, releases, and scores against a release."""
