"""An item's life, from its upload to its decision. Start reading at `lifecycle`."""
