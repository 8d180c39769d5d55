"""An evaluation in a few lines."""

from k2dnmf_ros.evaluation.metrics import Metrics
from k2dnmf_ros.evaluation.results import Results
from k2dnmf_ros.recordings.labels import TARGET
from k2dnmf_ros.reports.pages import figure_text
from k2dnmf_ros.training.description import boxes_text


def headlines(results: Results) -> list[str]:
    """State the blind time, and each target's detections and metrics."""
    lines = [f"Blind for {results.blind_seconds:.1f} s"] if results.blind_seconds else []
    for name, metrics in results.metrics.items():
        own = [f"Detections: {len(results.galleries[name].detections.all)}", *_lines(metrics)]
        is_unnamed = results.model.targets == (TARGET,)
        lines += own if is_unnamed else [f"{name}:", *(f"  {line}" for line in own)]
    return lines


def _lines(metrics: Metrics) -> list[str]:
    lines = []
    if metrics.target_samples:
        lines.append(
            f"Passes found: {metrics.passes_found} of {len(metrics.passes)}; "
            f"hit rate {metrics.hit_rate:.1%} of {metrics.target_samples} target samples"
        )
    if metrics.background_samples:
        lines.append(
            f"False alarms: {metrics.false_alarms} in {metrics.background_minutes:.1f} min; "
            f"false-alarm rate {metrics.false_alarm_rate:.1%} of "
            f"{metrics.background_samples} background samples"
        )
    if metrics.auc is not None:
        colour = figure_text(metrics.mean_colour_auc, ".3f")
        lines.append(f"AUC {metrics.auc:.3f}; mean colour alone {colour}")
    if metrics.boxes:
        lines.append(f"Location: {boxes_text(metrics.boxes)}")
    return lines
