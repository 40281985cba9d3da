"""The classifiers: their training, evaluation and use."""
