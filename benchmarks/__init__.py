"""Measurements, each run as `python -m benchmarks.NAME`. docs/researchers/figures.md has the results."""
