"""K2DNMF itself: arrays in, arrays out.

Matrices keep the paper's letters. A frame's columns are stored one to a row (n x m), which is
how the products run fastest, so `A` here is the transpose of the paper's.
"""
