"""What a model's file says of how well each target did on held-out time."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.novelty import mean_colour
from k2dnmf_ros.model.provenance import BoxMetrics, HeldOut
from k2dnmf_ros.training.baseline import baseline_scores
from k2dnmf_ros.training.dataset import Dataset
from k2dnmf_ros.training.metrics import auc, share


def held_out_metrics(
    dataset: Dataset, scores: Array, thresholds: Array, boxes: list[BoxMetrics | None]
) -> tuple[HeldOut, ...]:
    """Measure each target by its column of held-out scores (N x T)."""
    held_out, colours = [], np.array([mean_colour(frame) for frame in dataset.frames])
    for target, shows in enumerate(dataset.labels.T):
        hits = scores[:, target] >= thresholds[target]
        baseline = baseline_scores(colours, shows, dataset.folds)
        held_out.append(
            HeldOut(
                target_samples=int(shows.sum()),
                background_samples=int((~shows).sum()),
                hit_rate=float(hits[shows].mean()),
                false_alarm_rate=share(hits[~shows]),
                auc=auc(scores[:, target], shows),
                mean_colour_auc=auc(*baseline) if baseline else None,
                boxes=boxes[target],
            )
        )
    return tuple(held_out)
