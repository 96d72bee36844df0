"""Files on their way to becoming items."""
