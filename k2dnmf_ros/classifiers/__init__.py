"""Y to a matching degree and a location: the paper's classification stage.

Shapes are written with N frames, T targets, W windows, D entries a window and P prototypes.
"""
