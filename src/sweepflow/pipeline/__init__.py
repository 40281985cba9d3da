"""A run's settings, its plan, and the whole analysis on one machine."""
