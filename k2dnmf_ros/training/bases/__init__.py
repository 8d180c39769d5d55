"""Learning the column and row bases from frames: the paper's Table 1."""
