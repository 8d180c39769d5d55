"""Camera messages to pixels, and the choice of which frames to use."""
