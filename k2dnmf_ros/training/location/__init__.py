"""Fitting the locators."""
