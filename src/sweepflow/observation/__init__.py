"""How a genome was seen, and seeing simulations in the same way."""
