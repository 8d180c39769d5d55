"""What a training run ends by saying, whether or not its model was kept."""

from collections.abc import Sequence

from k2dnmf_ros.recordings.labels import BACKGROUND
from k2dnmf_ros.recordings.labels.times import time_text
from k2dnmf_ros.training.description import describe
from k2dnmf_ros.training.disputes import Dispute, find_disputes
from k2dnmf_ros.training.fit import Fit
from k2dnmf_ros.training.verdicts import verdicts

_MOST_DISPUTES = 10


def findings(fit: Fit, recordings: Sequence[object]) -> list[str]:
    """Return the model's description, the verdicts and the disputes. `recordings` are names."""
    return [
        *describe(fit.model),
        *(f"Verdict on {verdict}" for verdict in verdicts(fit.model)),
        *dispute_lines(find_disputes(fit), recordings),
    ]


def dispute_lines(disputes: Sequence[Dispute], recordings: Sequence[object]) -> list[str]:
    """List the worst disputes, with times that a labels file takes as they stand."""
    if not disputes:
        return ["The model disputes none of the labels."]
    shown = disputes[:_MOST_DISPUTES]
    return [
        "The model disputes the labels here, worst first. Look at each, since either may be wrong:",
        *(
            f"  {recordings[each.recording]} {time_text(each.start)} to {time_text(each.end)}: "
            f"{dispute_text(each)}"
            for each in shown
        ),
        *[f"  and {len(disputes) - len(shown)} more"] * (len(disputes) > len(shown)),
    ]


def dispute_text(dispute: Dispute) -> str:
    """Say what the labels have, and what the model sees."""
    sees = " and ".join(dispute.model_says) or f"no {dispute.target}"
    if dispute.is_labelled and dispute.model_says:
        sees += f" and no {dispute.target}"
    return (
        f"labelled {' and '.join(dispute.labels_say) or BACKGROUND}, but the model sees {sees} "
        f"(degree {dispute.matching_degree:.2f} for {dispute.target})"
        + (f", from the image {dispute.first_image}" if dispute.first_image else "")
    )
