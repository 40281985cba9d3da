"""The arrays that classifiers read, made alike from data and from simulations."""
