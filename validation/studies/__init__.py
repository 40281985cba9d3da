"""Experiments whose results are pages of the docs."""
