"""Measurements behind the figures in docs/. Run them from the checkout with `python -m`."""

from k2dnmf_ros.process import tune_process

tune_process()
