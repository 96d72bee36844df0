"""Neural detectors that find skeletons in pictures, and their training."""
