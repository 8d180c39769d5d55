"""A stream of frames to samples, flags, steadied places, bearings and a health report."""
