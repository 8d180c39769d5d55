"""Cross-validation by stretches of time."""

import numpy as np

from k2dnmf_ros.arrays import Array

FOLDS = 3


def time_folds(recordings: Array, labels: Array, copies: Array | None = None) -> Array:
    """Cut each recording's samples of each class, given in time order, into thirds.

    Neighbouring frames are near copies, so holding out random frames would flatter any method.
    Cutting by class keeps a target that is seen only once from falling in a single third.
    `labels` is N, or N x T. Frames with the same number in `copies` share a fold.
    """
    if copies is not None:
        _, first, original = np.unique(copies, return_index=True, return_inverse=True)
        order = np.argsort(first)
        folds = time_folds(recordings[first[order]], labels[first[order]])
        shared: Array = folds[np.argsort(order)][original]
        return shared
    groups = np.unique(np.column_stack([labels, recordings]), axis=0, return_inverse=True)[
        1
    ].ravel()
    folds, turn = np.zeros(len(recordings), int), 0
    for group in np.unique(groups):
        (members,) = np.nonzero(groups == group)
        if len(members) >= FOLDS:
            folds[members] = np.arange(len(members)) * FOLDS // len(members)
        else:
            folds[members] = (turn + np.arange(len(members))) % FOLDS
            turn += len(members)
    return folds
