"""The neural models, which need the extra `models`."""
