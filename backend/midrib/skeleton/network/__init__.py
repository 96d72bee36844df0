"""Thin networks, such as vessels and roots: their branches and strands, and suggested markup.

The editor has TypeScript versions of `crossing_routes`, `graph`, `strands` and `length_and_width`,
and shares test vectors with them. A segment's **side** is 0 at its first node and 1 at its last.
"""
