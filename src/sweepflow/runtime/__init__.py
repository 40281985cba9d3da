"""Compiling, worker processes, progress, and files that appear whole or not at all."""
