"""The jobs that move an item on. Only workers import them."""
