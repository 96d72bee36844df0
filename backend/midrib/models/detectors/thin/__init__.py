"""What the model `thin` needs besides its network: its input, patches, tiles and masks."""
