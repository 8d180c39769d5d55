"""A frame to its feature matrix Y: the paper's feature extraction stage."""
