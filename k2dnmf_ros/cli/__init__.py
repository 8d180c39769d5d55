"""The `k2dnmf` command: one module for each verb, imported only when that verb runs."""
