"""Writers of measured networks, one file a format."""
