"""Kern and Schrider (2018), repeated: `make paper`. docs/paper.md has the results."""
