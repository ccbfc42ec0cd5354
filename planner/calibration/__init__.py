"""Fits the performance model: its constants to published measurements, and adjustments to the user's own."""
