"""Detectors' scores on a release: uploaded predictions, and baselines trained on it."""
