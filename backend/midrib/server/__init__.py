"""The web server. One folder a feature: `tables`, `schemas`, `actions` and `routes`."""
