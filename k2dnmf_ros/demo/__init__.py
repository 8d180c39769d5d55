"""A synthetic pool trial. It shows that the parts work together, and nothing about accuracy."""
