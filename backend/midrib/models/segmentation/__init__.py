"""The models that propose objects in a photograph, and turn clicks into masks."""
