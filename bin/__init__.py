"""One script for each command: its options, and the library function that takes them."""
