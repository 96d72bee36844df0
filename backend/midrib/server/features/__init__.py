"""Routes, and what only they need. No feature imports another."""
