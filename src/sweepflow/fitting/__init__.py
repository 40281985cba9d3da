"""Fitting a scenario to observed genotypes."""
