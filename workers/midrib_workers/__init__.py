"""Everything that runs outside a request: job handlers, and the two ways to run them."""
