"""Scores a detector's skeletons against GT."""
