"""What researchers do with a GT: score detectors against it, and retrieve shapes by skeleton."""
