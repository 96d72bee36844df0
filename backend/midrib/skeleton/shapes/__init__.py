"""Work on a shape's own pixels, before it has an axis."""
