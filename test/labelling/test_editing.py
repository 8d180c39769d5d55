"""What edits do to the file, and what training then reads from it."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.labelling import edits
from k2dnmf_ros.labelling.editor import Editor
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.recordings.labels.document import Entry
from k2dnmf_ros.recordings.labels.timeline import Timeline

HEADER = "recording,start,end,label\n"
BOX = (0.1, 0.2, 0.5, 0.625)


class Run:
    """An editor on one recording."""

    def __init__(self, folder, text=None, name="run1"):
        self.file, self.key = folder / "labels.csv", os.path.realpath(folder / name)
        if text is not None:
            self.file.write_bytes(text.encode())
        self.editor = Editor(self.file, [folder / name])

    def __call__(self, edit, label, start, end, *more, box=None):
        entry = Entry(self.key, start, end, label, box)
        return self.editor.edit("Edit", self.key, lambda entries: edit(entries, entry, *more))

    def fill(self):
        self.editor.edit("Fill", self.key, lambda old: edits.fill(old, self.key, [(0, 20)]))

    @property
    def text(self):
        return self.file.read_bytes().decode()

    def trained_on(self):
        footage = gather_footage(labels=self.file)
        return [(row.label, row.start, row.end) for each in footage for row in each.rows]


def test_a_spreadsheets_habits_and_every_other_row_are_kept(folder):
    before = (
        "\ufeffPool day;;;;\r\nLabel;Recording;Who;Start (s);End\r\n# morning\r\n"
        'gate;run1;"Ann; two\nlines";0:02;7,5\r\n\r\nbuoy;  run2;;1,25;3'
    )
    run = Run(folder, before)
    run.file.chmod(0o640)
    run(edits.move, "gate", 2, 7.5, (2, 8.25))
    run(edits.add_box, "gate", 3.5, 3.5, (3.5, 3.75), box=BOX)
    assert run.text == (
        "\ufeffPool day;;;;\r\nLabel;Recording;Who;Start (s);End;left;top;right;bottom\r\n"
        '# morning\r\ngate;run1;"Ann; two\nlines";0:02;8,25\r\n'
        "gate;run1;;3,5;;0,1;0,2;0,5;0,625\r\n\r\nbuoy;  run2;;1,25;3\r\n"
    )
    assert run.trained_on() == [("gate", 2, 8.25), ("gate", 3.5, 3.5), ("buoy", 1.25, 3)]
    assert run.file.stat().st_mode & 0o777 == 0o640


def test_a_note_outlives_its_row_and_comes_back_with_it(folder):
    before = "recording,start,end,label,note\nrun1,2,4,background,diver\nrun1,9,12,gate,far\n"
    run = Run(folder, before)
    run(edits.mark, "gate", 1, 10)
    run(edits.split, "gate", 9, 12, 11)
    assert run.text.splitlines()[1:] == [
        *("run1,1,9,gate,", "# run1,2,4,background,diver"),
        *("run1,9,11,gate,far", "run1,11,12,gate,far"),
    ]
    run.editor.undo(), run.editor.undo()
    assert run.text == before


def test_bad_rows_stay_and_no_new_one_is_written(folder):
    before = f"{HEADER}gone,0,4,gate\nrun1,x,4,gate\nrun1,0,4,gate\n"
    run = Run(folder, before)
    assert [origin.line for origin, _ in run.editor.store.document.faults] == [2, 3]
    run(edits.mark, "background", 4, 8)
    for name in ("gtae", "backgorund"):
        with pytest.raises(LabelError, match="slip"):
            run(edits.mark, name, 10, 12)
        with pytest.raises(LabelError, match="slip"):
            run.editor.add_target(name)
    assert run.text == f"{before}run1,4,8,background\n"


@pytest.mark.parametrize("name", ["=1+1", 'a "b", c', "#3 dive", "~run", "007", " x"])
def test_names_stay_text(folder, name):
    (folder / "run1").rename(folder / name)
    run = Run(folder, name=name)
    run(edits.mark, name.strip(), 1.125, 4)
    [footage] = gather_footage(labels=run.file)
    assert footage.path.name == name
    assert run.trained_on() == [(name.strip(), 1.125, 4)]
    assert not [cell for cell in run.text.splitlines()[1].split(",") if cell.startswith("=")]


def test_rows_for_single_images_are_edited_in_their_folders_time(folder):
    run = Run(folder, f"{HEADER}run1/8.png,0,0.25,gate\nrun1/20.png,0,0.25,gate\n")
    run(edits.move, "gate", 2, 2.25, (2, 3))
    assert run.trained_on() == [("gate", 2, 3), ("gate", 5, 5.25)]
    assert "run1/20.png,0,0.25,gate" in run.text


def test_the_rest_becomes_background_around_a_box_that_has_no_stretch(folder):
    run = Run(folder, "recording,start,label,left,top,right,bottom\nrun1,5,gate,0,0,1,1\n")
    run.fill()
    assert run.trained_on() == [("background", 0, 4.94), ("gate", 5, 5), ("background", 5.06, 20)]


def test_renaming_reaches_other_recordings_and_is_undone(folder):
    before = f"{HEADER}run1,0,4,gate\nrun2,0,4,Gate\nrun2,5,6,buoy\n"
    run = Run(folder, before)
    run.editor.rename("gate", "start gate")
    assert run.editor.targets == ["start gate", "buoy"]
    assert run.text.count("start gate") == 2
    run.editor.undo()
    assert (run.text, run.editor.targets) == (before, ["gate", "buoy"])


def test_undo_takes_back_nothing_that_another_program_did(folder):
    run = Run(folder, HEADER)
    run(edits.mark, "gate", 1, 4), run(edits.mark, "gate", 6, 8), run(edits.mark, "gate", 10, 12)
    header = "who;recording;start;end;label\n"
    run.file.write_text(f"{header};run1;1;4;gate\n;run1;6;9;gate\nAnn;run1;10,00;12;gate\n")
    run.editor.undo()
    with pytest.raises(LabelError, match="passed over"):
        run.editor.undo()
    run.editor.undo()
    assert run.text == f"{header};run1;6;9;gate\n# Ann;run1;10,00;12;gate\n"


def test_changes_that_a_stale_spreadsheet_saved_over_can_be_put_back(folder):
    stale = f"{HEADER}run1,0,10,background\n"
    run = Run(folder, stale)
    run(edits.mark, "gate", 4, 6)
    assert run.editor.overwritten() == ([], [])
    run.file.write_text(f"{stale}run2,1,2,buoy\n")
    run.editor.restore()
    ours = [("background", 0, 4), ("gate", 4, 6), ("background", 6, 10)]
    assert sorted(run.trained_on()) == sorted([*ours, ("buoy", 1, 2)])


def test_a_file_that_cannot_be_read_or_replaced_is_left_alone(folder, monkeypatch):
    run = Run(folder, HEADER)
    run.file.write_bytes(spoilt := f"{HEADER}run1,0,4,bouée\n".encode("latin-1"))
    with pytest.raises(LabelError, match="UTF-8"):
        run(edits.mark, "gate", 4, 6)
    assert run.file.read_bytes() == spoilt

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    run.file.write_text(HEADER)
    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(OSError, match="No space"):
        run(edits.mark, "gate", 4, 6)
    assert (run.text, run.editor.entries(run.key), len(run.editor.done)) == (HEADER, [], 0)


def test_two_commands_on_one_file_lose_no_change(folder):
    def label(name):
        run = Run(folder, name=name)
        for start in range(12):
            run(edits.mark, "gate", start, start + 0.5)

    with ThreadPoolExecutor() as pool:
        list(pool.map(label, ["run1", "run2"]))
    assert len(Run(folder).trained_on()) == 24


_TIMES = st.lists(st.integers(0, 20), min_size=2, max_size=2, unique=True).map(sorted)
_LABELS = st.sampled_from(["gate", "buoy", "background", "ignore"])
_EDITS = st.tuples(st.sampled_from(["mark", "mark", "move", "box", "fill"]), _LABELS, _TIMES)


@settings(max_examples=25)
@given(steps=st.lists(_EDITS, min_size=3, max_size=8))
def test_any_edits_mean_to_training_what_painting_each_second_would(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("painting")
    (folder / "run1").mkdir()
    before = "recording,start,end,label,note\nrun1,5,9,background,clear\n"
    run = Run(folder, before)
    seconds = [{"background"} if 5 <= second < 9 else set() for second in range(20)]

    def paint(label, start, end):
        for labels in seconds[start:end]:
            if label != "ignore":
                labels -= {"gate", "buoy"} if label == "background" else {"background"}
            labels.add(label)

    for kind, label, (start, end) in steps:
        own = edits.spans_of(run.editor.entries(run.key), label)
        if kind == "fill":
            run.fill()
            seconds = [labels or {"background"} for labels in seconds]
        elif kind == "box" and label in ("gate", "buoy"):
            run(edits.add_box, label, start, start, (start, start + 1), box=BOX)
            paint(label, start, start + 1)
        elif kind == "move" and own:
            run(edits.move, label, *own[0], (start, end))
            for second, labels in enumerate(seconds):
                if not any(a <= second < b for a, b in own[1:]):
                    labels.discard(label)
            paint(label, start, end)
        else:
            run(edits.mark, label, start, end)
            paint(label, start, end)
    [footage] = gather_footage(labels=run.file)
    assert [Timeline(footage.rows).at(second + 0.5) for second in range(20)] == seconds
    assert all(row.label in seconds[int(row.start)] for row in footage.rows if row.box)
    assert "clear" in run.text
    while run.editor.undo():
        pass
    assert run.trained_on() == [("background", 5, 9)]
    assert "\nrun1,5,9,background,clear" in run.text
