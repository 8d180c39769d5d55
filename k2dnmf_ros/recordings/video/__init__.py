"""Video through PyAV: one decoder for files and for the H.264 and H.265 topics of bags."""
