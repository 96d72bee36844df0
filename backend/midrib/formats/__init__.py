"""Reads and writes every kind of file that Midrib knows."""
