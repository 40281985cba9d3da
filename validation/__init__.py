"""Checks against theory and other programs, benchmarks and studies. None is installed."""
