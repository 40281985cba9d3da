"""Everything that is needed to simulate training data."""
