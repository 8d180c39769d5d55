"""A model's own account of how it was made, in words."""

import math

from k2dnmf_ros.model.model import Model
from k2dnmf_ros.model.provenance import BoxMetrics, HeldOut


def held_out_text(held_out: HeldOut) -> str:
    """State the held-out figures, and how many samples each rests on."""
    parts = [f"hit rate {held_out.hit_rate:.1%} of {held_out.target_samples} target samples"]
    if held_out.false_alarm_rate is None:
        parts.append("false-alarm rate unknown without background")
    else:
        parts.append(
            f"false-alarm rate {held_out.false_alarm_rate:.1%} of "
            f"{held_out.background_samples} background samples, AUC {held_out.auc:.3f}"
        )
    if held_out.mean_colour_auc is not None:
        parts.append(f"mean colour alone {held_out.mean_colour_auc:.3f}")
    if held_out.boxes:
        parts.append(boxes_text(held_out.boxes))
    return ", ".join(parts)


def boxes_text(boxes: BoxMetrics) -> str:
    """State how well a target was located."""
    overlap = (
        "" if boxes.overlapping is None else f" and IoU at least 0.5 in {boxes.overlapping:.0%}"
    )
    return (
        f"centre in the box in {boxes.centre_in_box:.0%}{overlap} of {boxes.samples} boxed samples"
    )


def describe(model: Model) -> list[str]:
    """Return lines that end with each target's held-out metrics."""
    provenance, framing, every = (
        model.provenance,
        model.extractor.framing,
        model.extractor.all_bases,
    )
    column_error, row_error = provenance.orthogonality_error
    L, p = (sum(bases.E.shape[axis] for bases in every) for axis in (0, 1))
    return [
        f"Model {model.identity or '(not saved)'}, made by k2dnmf_ros {provenance.version}",
        "Settings: " + ", ".join(f"{name}={value}" for name, value in provenance.settings.items()),
        *(
            f"Learnt from {' '.join(filter(None, [source.name, source.topic]))}: "
            f"{source.size[0]}x{source.size[1]} {'grey' if source.grey else 'colour'}, "
            f"{source.target_samples} target and {source.background_samples} background samples"
            for source in provenance.sources
        ),
        f"Bases: {framing.size[0]}x{framing.size[1]} {'grey' if framing.grey else 'colour'}, "
        f"L={L}, p={p}, q={math.prod(every[0].pools)}; orthogonality error "
        f"{column_error:.2f} (columns), {row_error:.2f} (rows)",
        *(
            f"Held out{f', {name}' * (model.targets != ('target',))}: {held_out_text(held_out)}"
            for name, held_out in zip(model.targets, provenance.held_out, strict=True)
        ),
    ]
