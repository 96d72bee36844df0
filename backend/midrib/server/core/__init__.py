"""Who may do what, an item's life, the queue and the votes. It knows nothing of HTTP."""
