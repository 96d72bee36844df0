"""Measurements, each run as `python -m benchmarks.NAME`. The docs have the results."""
