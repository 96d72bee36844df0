"""The manual, and the scripts that take its pictures."""
