"""The queue of tasks, and the submissions that answer them."""
