"""From class probabilities to candidates and their error rates."""
