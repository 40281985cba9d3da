"""Which variant of a region was favoured."""
