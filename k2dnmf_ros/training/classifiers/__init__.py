"""Fitting each classifier, and scoring every fold with one that has not seen it."""
