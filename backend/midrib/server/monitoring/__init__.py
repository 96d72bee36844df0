"""Health, metrics, and a log line for each request."""
