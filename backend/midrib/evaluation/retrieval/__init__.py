"""Finds similar shapes by their skeletons, and scores the ranking."""
