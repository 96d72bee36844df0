"""The commands that train and run models."""
