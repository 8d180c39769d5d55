"""Bags, videos, folders and labels, as one stream of timed frames."""
