"""Where in a frame a target is. Coordinates here are fractions of the model's crop.

The model file holds what was learnt. The constants in this package are part of its format too.
"""
