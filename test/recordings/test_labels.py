import pytest

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.footage import gather_footage

HEADER = "recording,start,end,label\n"


@pytest.fixture
def load(tmp_path):
    (tmp_path / "day" / "run").mkdir(parents=True)

    def read(text, encoding="utf-8", **more):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        (footage,) = gather_footage(labels=tmp_path / "labels.csv", **more)
        footage.check_within(100)
        return footage

    return read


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
    ],
    ids=["clean", "windows", "german", "typed", "reordered", "quoted"],
)
def test_files_as_people_save_them_give_the_same_stretches(load, text):
    stretches = [(each.start, each.end, each.label) for each in load(text).stretches]
    assert stretches == [(0, 12.5, "background"), (20, 75.5, "target")]


def test_a_stretch_holds_its_start_but_not_its_end(load):
    footage = load(HEADER + "day/run,1,2,target\nday/run,2,3,ignore\n")
    assert [footage.label_at(time) for time in (0.9, 1, 2, 3)] == ["", "target", "ignore", ""]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("day/run,5,15,background", "overlaps.*line 2"),
        ("day/run,30,20,target", "not after"),
        ("day/run,20,102,target", "past the end"),
        ("day/run,00:20:00,01:15:00,target", "spreadsheet turns"),
        ("day/run,20,30,traget", "'traget' is not"),
        ("day/run,20,30", "'' is not target"),
        ("day/run,20,1:75,target", "not a time"),
        ("day/run,-1,nan,target", "not a time"),
        ('day/run,20,"1,234",target', "thousands or a decimal"),
        ("day/run,20,5,30,5,target", "more cells"),
        ("day/gone,20,30,target", "there is no"),
        (",20,30,target", "name is missing"),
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
