import re

import pytest

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.footage import gather_footage
from k2dnmf_ros.recordings.labels.faults import Faults
from k2dnmf_ros.recordings.labels.table import read_table
from support.labels import BOXES, HEADER, annotate, said


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "day/run,0,12.5,background\nday/run,20,75.5,target\n",
        "\ufeff"
        + HEADER.replace("\n", "\r\n")
        + "day/run,0,12.5,background\r\nday/run,20,75.5,target",
        "recording;start;end;label\nday\\run;0;12,5;background\nday\\run;20;1:15,5;target\n",
        "Pool day, 3 May\n\nRecording, Start (s), END, Label\n,,,\n"
        "day/run , 0:00, 12.5, Background\n\n"
        "./day/run/,00:00:20,1:15.5,TARGET \n",
        'label\tnote\tend\tstart\trecording\ntarget\t"a; b"\t75.5\t20\tday/run\n'
        "background\t\t12.5\t0\tday/run\n",
        HEADER + '# first dive\nday/run,0,"12,5",background,,\nday/run,20,"75,500",target\n',
        HEADER + "day/run,0.0E+00,1.25E+01,background\nday/run,\uff12\uff10,75.5 s,target\n",
        '"My\nnotes",recording,start,end,label\n"two\nlines",day/run,0,12.5,background\n'
        ",day/run,20,75.5,target\n",
    ],
    ids=["clean", "windows", "german", "typed", "reordered", "quoted", "exponent", "line breaks"],
)
def test_files_as_people_save_them_give_the_same_stretches(load, text):
    assert said(load(text)) == [(0, 12.5, "background"), (20, 75.5, "target")]


def test_a_stretch_holds_its_start_but_not_its_end(load):
    footage = load(HEADER + "day/run,1,2,target\nday/run,2,3,ignore\n")
    found, _ = annotate(footage, [0.9, 1, 2, 3])
    assert [each.label("target") for each in found] == ["", "target", "ignore", ""]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("day/run,5,15,background", "overlaps.*line 2"),
        ("day/run,30,20,target", "not after"),
        ("day/run,20,102,target", "past the end"),
        ("day/run,00:20:00,01:15:00,target", "spreadsheet turns"),
        ("day/run,20,30,traget", "'traget' looks like a slip for 'target'"),
        ("day/run,20,30", "label is missing"),
        ("day/run,20,1:75,target", "not a time"),
        ("day/run,-1,nan,target", "not a time"),
        ('day/run,20,"1,234",target', "thousands or a decimal"),
        ("day/run,20,5,30,5,target", "more cells"),
        ("day/gone,20,30,target", "there is no"),
        (",20,30,target", "name is missing"),
        ("~run3,20,30,target", "there is no .*~run3"),
        ("x" * 300 + ",20,30,target", "there is no"),
        ("#3 dive,20,30,gate", "a comment starts with"),
        ("day/run,20,,target", "end is missing"),
        ("day/run,20," + "9" * 400 + ",target", "not a time"),
        ("day/run,20,30,#NAME?", "spreadsheet's error"),
        ("day/run,20,30,ga\x1bte", "not text"),
        ('day/run,20,30,"target', "quote"),
    ],
)
def test_a_bad_row_is_named_by_its_line(load, row, words):
    with pytest.raises(LabelError, match=f"line 4.*{words}"):
        load(f"{HEADER}day/run,0,10,target\n\n{row}\n")


@pytest.mark.parametrize(
    ("text", "encoding", "words"),
    [("", "utf-8", "no header"), (HEADER, "utf-8", "no rows"), (HEADER, "utf-16", "CSV UTF-8")],
)
def test_a_bad_file_says_why(load, text, encoding, words):
    with pytest.raises(LabelError, match=words):
        load(text, encoding)


def test_a_recording_cannot_have_two_labels(load, tmp_path):
    with pytest.raises(LabelError, match="overlaps the background list"):
        load(HEADER + "day/run,5,10,target\n", background=[tmp_path / "day/run"])
    with pytest.raises(LabelError, match="overlaps"):
        gather_footage([tmp_path / "day"], [tmp_path / "day/run/.."])


def test_every_bad_line_is_named_in_one_go(load):
    rows = [
        "day/run,0,10,gate,",
        'day/run,10,20,gate,"murky',
        "~run3,0,5,gate,",
        "day/run,30,40,gtae,",
        'day/run,40,50,buoy,a 5" pipe',
        "day/run,5,8,background,",
        "day/run,soon,60,gate,",
        "~run3,5,9,gate,",
    ]
    with pytest.raises(LabelError) as error:
        load("recording,start,end,label,notes\n" + "\n".join(rows))
    named = [
        re.findall(r"line (\d+)", line.split(": ")[0]) for line in str(error.value).split("\n")
    ]
    assert named == [["3"], ["4", "9"], ["5"], ["7"], ["8"]]


def test_a_file_that_is_wrong_throughout_is_not_read_to_its_end(load):
    with pytest.raises(LabelError, match="perhaps more") as error:
        load(HEADER + "".join(f"gone{number},0,1,gate\n" for number in range(5000)))
    assert "gone300" not in str(error.value)


def test_the_table_keeps_every_row_and_cell_with_its_line(tmp_path, load):
    text = (
        "Pool day\r\nrecording;start;end;label;Notes\r\n# dive 1\r\n\r\n"
        'day/run;0;4;gate;"two\r\nlines; and ""quotes"""\r\nday/run;4;8;buoy'
    )
    assert [row.origin.line for row in load(text).rows] == [5, 7]
    table = read_table(tmp_path / "labels.csv", Faults())
    assert "".join(row.text for row in table.rows) == text
    assert [row.line for row in table.rows] == [1, 2, 3, 4, 5, 7]
    assert table.rows[4].cell("notes") == 'two\r\nlines; and "quotes"'


def test_a_row_can_be_commented_out_and_a_name_can_start_with_a_hash(tmp_path, load):
    assert said(load(HEADER + "#day/run,0,9,gate\n#note, a, b, c\nday/run,1,2,buoy")) == [
        (1, 2, "buoy")
    ]
    (tmp_path / "#3").mkdir()
    assert said(load(HEADER + "#3,1,2,gate")) == [(1, 2, "gate")]
    assert load("label,recording,start,end\n#gate,#3,0,1\n#1 bin,#3,0,1").targets == ("#1 bin",)


@pytest.mark.parametrize(
    "text",
    [
        BOXES + "day/run,2.5,,gate,0.1,0.25,0.5,1",
        BOXES.replace(",", ";") + "day/run;2,5;;gate;0,1;,25;50%;1",
        "Label,Bottom,Right,Top,Left,Start,Recording\ngate,1.0,.5,2.5E-01,0.10,0:02.5,day/run",
    ],
)
def test_a_box_as_people_write_it(load, text):
    (row,) = load(text).rows
    assert (row.start, row.label, row.box) == (2.5, "gate", (0.1, 0.25, 0.5, 1))


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("22,,gate,120,80,400,300", "pixels"),
        ("22,,gate,0.6,0.5,0.2,0.1", "not a width and a height"),
        ("22,,gate,0.1,0.1,0.5,", "bottom, '', is not"),
        ("22,,gate,-0.1,0.1,0.5,0.5", "left, '-0.1', is not"),
        ("22,,gate,0.1,nan,0.5,0.5", "top, 'nan', is not"),
        ("22,24,gate,0.1,0.1,0.5,0.5", "leave its end empty"),
        ("22,,background,0.1,0.1,0.5,0.5", "needs a target's name"),
        ("0,,gate,0.1,0.1,0.5,0.5", "overlaps.*line 2"),
        ("122,,gate,0.1,0.1,0.5,0.5", "past the end"),
    ],
)
def test_a_bad_box_is_named_by_its_line(load, cells, words):
    with pytest.raises(LabelError, match=f"line 3.*{words}"):
        load(f"{BOXES}day/run,0,10,background\nday/run,{cells}\n")


def test_a_lone_column_named_like_an_edge_is_the_users_own(load):
    assert said(load("recording,start,end,label,left\nday/run,0,4,target,yes")) == [
        (0, 4, "target")
    ]
