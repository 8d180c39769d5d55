"""The page in real Chromium, against the real command."""

import pytest

from k2dnmf_ros import Model
from k2dnmf_ros.demo.pool import Pool
from k2dnmf_ros.recordings.footage import gather_footage
from support.recordings import write_folder


def rows(folder):
    """Return the stretches as training reads them."""
    footage = gather_footage(labels=folder / "labels.csv")
    return [(r.label, r.start, r.end) for each in footage for r in each.rows if not r.box]


def boxes(folder):
    footage = gather_footage(labels=folder / "labels.csv")
    return [(row.start, *row.box) for each in footage for row in each.rows if row.box]


def test_editing_with_keys_and_mouse(folder, label, open_tab):
    tab = open_tab(label("run1", "run2"))
    tab.shows("#says", "unlabelled")
    tab.name("n", "gate")
    tab.press("ArrowRight", "i", "ArrowRight", "ArrowRight", "o")
    tab.drag_lane("gate", 5, 9)
    assert rows(folder) == [("gate", 0.25, 1), ("gate", 5, 9)]
    tab.drag_lane("gate", 7, 9)
    tab.drag_lane("gate", 10.97, 13)
    assert rows(folder)[1] == ("gate", 7, 13)

    tab.go("0:10")
    tab.press("s", "Delete", "r")
    whole = rows(folder)
    assert whole[2:] == [("background", 1, 7), ("gate", 7, 10), ("background", 10, 20)]
    tab.shows("#says", "background")
    tab.counts(".gap", 0)
    tab.press("Control+z", "Control+z")
    assert rows(folder)[1:] == [("gate", 7, 10), ("gate", 10, 13)]
    tab.press("Control+y", "Control+Shift+Z")
    assert rows(folder) == whole

    tab.go(8)
    tab.drag_picture(0.6, 0.7, 0.2, 0.3)
    tab.drag_picture(0.4, 0.5, 0.5, 0.5)
    tab.drag_picture(0.7, 0.7, 0.8, 0.9)
    tab.press("ArrowRight", "c")
    assert boxes(folder) == [pytest.approx((t, 0.3, 0.3, 0.8, 0.9), abs=0.01) for t in (8, 8.25)]
    tab.press("[")
    tab.shows("#toast", "removed 1 box")

    tab.name("F2", "<b>gate</b>")
    tab.shows("#says", "<b>gate</b>")
    tab.name("n", "backgorund")
    tab.shows("#toast", "slip")

    tab.press("PageDown", "+", "l", "l", "l", "l", " ")
    tab.page.wait_for_function("() => document.querySelector('#time').value === '0:19.75'")
    assert tab("#window").bounding_box()["x"] > 700


def test_nothing_is_lost_to_a_reload_a_second_tab_a_spreadsheet_or_a_kill(folder, label, open_tab):
    file = folder / "labels.csv"
    file.write_text(stale := "recording;start;end;label;who\nrun2;0;4,5;gate;Ann\n")
    server = label("run1")
    tab, other = open_tab(server), open_tab(server)
    tab.go(2)
    tab.press("i", "Shift+ArrowRight")
    tab.page.reload()
    tab.wait()
    tab.press("o")
    other.drag_lane("ignore", 10, 12)
    tab.counts(".stretch", 2)
    other.page.close()
    ours = [("gate", 2, 4.25), ("ignore", 10, 12)]
    assert rows(folder)[1:] == ours

    file.write_text(f"{stale}run1;15;16;gate;Bo\n")
    tab("text=Put them back").click()
    tab.counts(".banner", 0)
    assert rows(folder)[1:] == [*ours, ("gate", 15, 16)]

    server.kill()
    server.wait()
    tab.drag_lane("background", 17, 19)
    tab.shows(".banner", "1 unsaved change")
    label("run1", "--port", str(server.port))
    tab.counts(".stretch", 4)
    assert file.read_text() == (
        f"{stale}run1;2;4,25;gate;\nrun1;10;12;ignore;\nrun1;15;16;gate;Bo\nrun1;17;19;background;\n"
    )


def test_from_no_labels_to_a_checked_model(tmp_path, label, open_tab):
    # Four samples a scene: the gate is in every other second.
    times = [24 * (scene // 2) + 4 * (scene % 2) + k + 0.1 for scene in range(12) for k in range(4)]
    pools = {"run1": (Pool(0), times), "run2": (Pool(0), [time + 0.4 for time in times[:12]])}
    for name, (pool, moments) in pools.items():
        write_folder(tmp_path / name, map(pool.frame, moments))
    server = label("run1", "run2", "--model", "model.npz")
    tab = open_tab(server)
    tab.press("t")
    tab.shows("#toast", "Nothing is labelled yet")

    tab.name("n", "gate")
    for start in (1, 3, 5, 7, 9):  # The last pass is overlooked.
        tab.drag_lane("gate", start, start + 1)
    tab.press("r", "t")
    tab.shows("#verdicts", "Saved as model.npz", seconds=90)
    assert Model.load(tmp_path / "model.npz").targets == ("gate",)
    tab.counts(".progress", 0, seconds=30)

    tab(
        ".item.dispute",
    ).filter(has_text="0:11.0").click()
    tab.wait()
    tab.shows("#degrees", "held out")
    tab.counts("#seen .box", 1)
    tab.press("a")
    assert rows(tmp_path)[-1] == ("gate", 11, 12)
    tab(".item.proposal").click()
    tab.press("d")
    assert rows(tmp_path)[-1] == ("background", 1, 2)
    tab.press("Control+z")
    tab.page.close()
    server.kill()

    tab = open_tab(label("run2", "--model", "model.npz"))
    tab.counts(".finding.proposal", 1, seconds=30)
    tab.press("f", "a")
    assert rows(tmp_path)[-1] == ("gate", 1, 2)
    tab.counts(".finding", 0)
