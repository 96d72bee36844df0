"""The optional parts of a GT folder. `table.py` lists them, and the other modules write them."""
