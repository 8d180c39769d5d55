import csv

import numpy as np
import pytest

from k2dnmf_ros.comparison.protocol import INTERFERENCE, RANDOM, TIME, plan
from k2dnmf_ros.training.dataset import Dataset, Example
from support.frames import scenes
from support.recordings import write_folder, write_video


def footage(*counts, background=1200):
    recordings = np.repeat(range(len(counts) + 1), [*counts, background])
    return Dataset(
        [Example(None, frozenset(["target"] * int(r < len(counts))), r) for r in recordings],
        ("target",),
    )


def test_the_papers_own_footage_gives_the_papers_sizes():
    dataset = footage(*[200] * 6)
    trials = [t for t in plan(dataset, [300, 1000], 1, 0) if t.split == RANDOM]
    assert [trial.size for trial in trials] == [300, 1000]
    assert (~dataset.is_target[trials[1].tests[INTERFERENCE]]).sum() == 600


@pytest.mark.parametrize("counts", [(200,) * 6, (73, 313, 171), (9,), (10, 500)])
def test_trials_are_balanced_and_never_test_what_they_train_on(counts):
    dataset = footage(*counts)
    parts = dataset.folds
    for trial in plan(dataset, [300, 600, 1000], 3, 0):
        per_type = np.bincount(dataset.recordings[trial.training])[:-1]
        assert per_type.sum() == trial.size
        assert per_type.max() <= max(1.1 * per_type.min(), per_type.min() + 1)
        tested = np.concatenate(list(trial.tests.values()))
        assert all(dataset.is_target[test].any() for test in trial.tests.values())
        assert len({*tested, *trial.training}) == len(tested) + len(trial.training)
        if trial.split == TIME:
            assert not set(parts[tested]) & set(parts[trial.training])


@pytest.mark.parametrize("with_background", [True, False])
def test_compare_writes_its_table_and_report(k2dnmf, bags, tmp_path, with_background):
    types = (
        write_folder(tmp_path / "<a>", scenes(True)[:10]),
        write_video(tmp_path / "b.avi", scenes(True)[24:34], 4),
    )
    more = (
        ("--background", bags.background, "--repeats", 2) if with_background else ("--repeats", 1)
    )
    result = k2dnmf(
        "compare", "--target", *types, *more, "--sizes", 1000, "--iterations", 3, "-o", tmp_path
    )
    assert result.code == 0, result.err
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert len({row["method"] for row in rows}) == 7
    assert len(rows) == 7 * 2 * (3 if with_background else 2)
    assert all(bool(row["false_alarm_rate"]) == (row["test_set"] == INTERFERENCE) for row in rows)
    marked = {row["method"] for row in rows if row["trains_on_background"] == "True"}
    assert marked == ({"K2DNMF default"} if with_background else set())
    page = (tmp_path / "report.html").read_text()
    assert page.count("<img") == (6 if with_background else 4)
    assert "&lt;a&gt;" in page
