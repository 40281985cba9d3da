"""Checks of the simulator and the statistics against theory and independent programs."""
