"""One handler for each kind of job. Any of them can run twice with no harm."""
