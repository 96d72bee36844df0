"""Thin networks: from a choice on an axis to branches and strands, and back.

`routes`, `graph`, `strands` and `gauging` have twins in the editor, and share test vectors with
them. A segment's **side** is 0 at its first node and 1 at its last.
"""
