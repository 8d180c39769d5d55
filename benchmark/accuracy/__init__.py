"""Accuracy on real footage."""
