"""Replicates of a scenario."""
