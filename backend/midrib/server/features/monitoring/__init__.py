"""The health check, and metrics for Prometheus."""
