"""Tracings: graphs that were drawn in another program, and the axes that are built from them."""
