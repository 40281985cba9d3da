"""Summary statistics of windows, and the features that are made of them."""
