"""Reads SWC, RSML and polylines into graphs, and places them on their picture."""
