"""No command replaces an input or another's file, and each writes all of its outputs or none."""

import errno
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from k2dnmf_ros.errors import OutputError
from k2dnmf_ros.outputs import MODEL, Kind, all_or_none, check_outputs
from k2dnmf_ros.reports.tables import table_kind
from support.recordings import numbered, write_folder

OURS = Kind("a note", lambda file: file.read_text().startswith("ours"))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def refused(k2dnmf, tmp_path):
    """Run a command that must fail in one line and change nothing."""

    def run(*arguments):
        before = contents(tmp_path)
        result = k2dnmf(*arguments)
        assert (result.code, result.err.count("error:")) == (1, 1)
        assert contents(tmp_path) == before
        return result.err

    return run


def test_train_spares_a_calibration(refused, bags, tmp_path):
    np.savez(tmp_path / "calibration.npz", K=np.eye(3), format_version=1)
    footage = "--target", bags.target, "--background", bags.background
    assert "not a model" in refused("train", *footage, "-o", tmp_path / "calibration.npz")


def test_models_of_this_and_earlier_releases_are_ours(model_path):
    released = list(Path(__file__).parent.parent.rglob("v1_*.npz"))
    assert released
    assert all(MODEL.is_ours(path) for path in [model_path, *released])


def test_a_sheet_replaces_only_a_sheet(k2dnmf, refused, tmp_path):
    folder, sheet = write_folder(tmp_path / "frames", numbered(3)), tmp_path / "sheet.png"
    assert "not a contact sheet" in refused("inspect", "--sheet", *sorted(folder.iterdir()))
    assert "become a frame" in refused("inspect", folder, "--sheet", folder / "sheet.png")
    assert [k2dnmf("inspect", folder, "--sheet", sheet).code for _ in range(2)] == [0, 0]
    assert "one of the inputs" in refused("inspect", sheet, "--sheet", sheet)
    cv2.imwrite(str(sheet), numbered(1, cv2.imread(str(sheet)).shape[:2])[0])
    assert "not a contact sheet" in refused("inspect", folder, "--sheet", sheet)


def test_evaluate_spares_its_labels(refused, model_path, bags, tmp_path):
    labels = tmp_path / "scores.csv"
    labels.write_text(f"recording,start,end,label\n{bags.target},0,5,target\n")
    assert "the inputs" in refused("evaluate", model_path, "--labels", labels, "-o", tmp_path)


@pytest.mark.parametrize(
    ("verb", "name"),
    [
        *[("evaluate", name) for name in ("scores.csv", "summary.json", "report.html")],
        *[("compare", name) for name in ("results.csv", "report.html")],
    ],
)
def test_a_users_file_of_the_same_name_is_spared(refused, model_path, bags, tmp_path, verb, name):
    (tmp_path / name).write_text('{"settings": "mine"}')
    command = [verb, model_path] if verb == "evaluate" else [verb]
    assert name in refused(*command, "--target", bags.target, "-o", tmp_path)


def test_a_full_disk_leaves_the_old_report(k2dnmf, refused, model_path, tmp_path, monkeypatch):
    def fill_the_disk(path, *_, **__):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    old, new = (write_folder(tmp_path / str(count), numbered(count)) for count in (2, 3))
    for _ in range(2):
        assert k2dnmf("evaluate", model_path, old, "-o", tmp_path / "out").code == 0
    monkeypatch.setattr("k2dnmf_ros.evaluation.evaluate.write_page", fill_the_disk)
    for folder in (tmp_path / "out", tmp_path / "new" / "out"):
        assert "out/report.html: No space" in refused("evaluate", model_path, new, "-o", folder)


def test_a_table_is_ours_with_its_old_columns_but_not_with_a_users(tmp_path):
    kind, file = table_kind(["a", "b", "c"], oldest=2), tmp_path / "table.csv"
    for header, is_ours in {"a,b,c": True, "a,b": True, "a,b,notes": False, "a": False}.items():
        file.write_text(f"{header}\n1,2\n")
        assert kind.is_ours(file) == is_ours


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_known_under_another_name(tmp_path, link):
    (tmp_path / "input").write_text("ours")
    link(tmp_path / "output", tmp_path / "input")
    with pytest.raises(OutputError, match="one of the inputs"):
        check_outputs([(tmp_path / "output", OURS)], [tmp_path / "input"])


@pytest.mark.parametrize(
    ("names", "words"),
    [(["a", "b/../a"], "two outputs"), (["."], "is a folder"), (["file/a"], "not a folder")],
)
def test_impossible_outputs_are_refused(tmp_path, names, words):
    (tmp_path / "file").write_text("ours")
    with pytest.raises(OutputError, match=words):
        check_outputs([(tmp_path / name, OURS) for name in names], [])


def test_a_failure_between_two_renames_is_undone(tmp_path, monkeypatch):
    def replace(source, target):
        if source.read_text() == "ours, new" and target.name == "c":
            raise KeyboardInterrupt
        shutil.move(source, target)

    def write():
        with all_or_none([(tmp_path / name, OURS) for name in "abc"], []) as files:
            for file in files:
                file.write_text("ours, new")

    for name in "ac":
        (tmp_path / name).write_text("ours, old")
    before = contents(tmp_path)
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(KeyboardInterrupt):
        write()
    assert contents(tmp_path) == before


def test_a_file_that_appears_during_the_job_is_spared(tmp_path):
    def write():
        with all_or_none([(tmp_path / "a", OURS)], []) as (file,):
            file.write_text("ours")
            (tmp_path / "a").write_text("theirs")

    with pytest.raises(OutputError, match="not a note"):
        write()
    assert contents(tmp_path) == {tmp_path / "a": b"theirs"}
