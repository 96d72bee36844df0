"""Compiled loops on plain arrays.

A grid is a flat uint8 array in row-major order with a frame of background, one pixel wide, so
that every set pixel has eight neighbours. A pixel is its index in the grid, and a depth is a
squared distance to the background.
"""
