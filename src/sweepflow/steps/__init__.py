"""The pipeline's steps, each a function from files to files."""
