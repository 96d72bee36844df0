"""Frozen, checksummed exports, and the tokens that fetch them."""
