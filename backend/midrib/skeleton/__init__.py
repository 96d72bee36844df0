"""The geometry: pure functions from arrays to arrays.

Importing this package loads no compiled kernel.
"""
