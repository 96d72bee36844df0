"""How a dataset is getting on."""
