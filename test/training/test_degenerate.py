"""Footage that is still, duplicated, tiny or of one colour gives a model or one clear error."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from k2dnmf_ros import Model
from k2dnmf_ros.errors import TrainingError
from k2dnmf_ros.progress import no_progress
from k2dnmf_ros.settings import TrainingSettings
from k2dnmf_ros.training.dataset import Dataset, Example
from k2dnmf_ros.training.recipe import Recipe
from k2dnmf_ros.training.train import fit_checked
from support.frames import background_frame, target_frame
from support.recordings import write_folder

KINDS = {
    "still": lambda rng: (target_frame() + rng.normal(0, 2, (1, 320, 3))).clip(0, 255).astype("u1"),
    "duplicated": lambda rng: target_frame(),
    "tiny": lambda rng: rng.integers(0, 256, (1, 2, 3), np.uint8),
    "one colour": lambda rng: np.full((9, 9, 3), (150, 120, 30), np.uint8),
    "grey": lambda rng: rng.integers(0, 256, (4, 4), np.uint8),
}
BOXES = [None, (0, 0, 1, 1), (0, 0, 0.001, 0.001), (0.5, 0, 0.501, 1)]


@settings(max_examples=14)
@given(
    kinds=st.tuples(*[st.sampled_from(sorted(KINDS))] * 2),
    counts=st.tuples(st.integers(2, 7), st.integers(2, 7)),
    box=st.sampled_from(BOXES),
    options=st.sampled_from(
        [{}, {}, {"target_only": True}, {"preset": "paper"}, {"false_alarm_rate": 0.5}]
    ),
    ranks=st.sampled_from([(1, 1, 1), (12, 8, 6), (6, 40, 35)]),
)
def test_any_footage_gives_a_model_that_loads_or_a_clear_error(
    tmp_path, kinds, counts, box, options, ranks
):
    sizes = dict(zip(("landmarks", "column_rank", "row_rank"), ranks, strict=True))
    recipe = Recipe.of(TrainingSettings(force=True, iterations=3, **sizes, **options))
    rng, examples = np.random.default_rng(0), []
    for kind, count, names in zip(kinds, counts, (["target"], []), strict=True):
        for index in range(count):
            boxes = {"target": [box]} if box and names and not index else None
            frame = recipe.framing.fit(KINDS[kind](rng))
            examples.append(Example(frame, frozenset(names), len(names), boxes=boxes))
    dataset = Dataset(examples, ("target",))
    if min(counts[: 1 + recipe.uses_background]) < 3:
        with pytest.raises(TrainingError, match="too few"):
            fit_checked(dataset, recipe, no_progress, print)
        return
    fit = fit_checked(dataset, recipe, no_progress, print)
    fit.model.save(tmp_path / "model.npz")
    assert ((fit.held_out_degrees >= 0) & (fit.held_out_degrees <= 1)).all()
    assert 0 <= Model.load(tmp_path / "model.npz").matching_degree(background_frame()) <= 1


def test_a_fixed_camera_gets_a_model_and_a_report(k2dnmf, tmp_path):
    rng = np.random.default_rng(0)

    def still(name, frame):
        noisy = (frame + rng.normal(0, 2, (15, *frame.shape))).clip(0, 255).astype("u1")
        return write_folder(tmp_path / name, noisy)

    footage = ["--target", still("with", target_frame())]
    footage += ["--background", still("without", background_frame())]
    assert k2dnmf("train", *footage, "-o", tmp_path / "m.npz").code == 0
    assert "AUC 1.000" in k2dnmf("evaluate", tmp_path / "m.npz", *footage, "-o", tmp_path).out
