"""Geometry: arrays in, arrays out. Importing this package loads no kernel."""
