"""The pictures in a dataset's guidelines, and who has read them."""
