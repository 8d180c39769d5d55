import pytest

from k2dnmf_ros.errors import LabelError
from k2dnmf_ros.recordings.footage import target_names
from support.labels import HEADER


def naming(*names):
    rows = (f'day/run,{index},{index + 1},"{name}"\n' for index, name in enumerate(names))
    return HEADER + "".join(rows)


def test_letter_case_and_spacing_do_not_tell_targets_apart(load):
    names = [
        "Red Buoy",
        "gate",
        "red \u00a0buoy",
        "\uff27ATE",
        "TARGET",
        "Ignore",
        "boue\u0301e",
        "Bouée",
    ]
    footage = load(naming(*names))
    assert target_names([footage]) == ("Red Buoy", "gate", "target", "bouée")
    assert [row.label for row in footage.rows][2:6] == ["Red Buoy", "gate", "target", "ignore"]


def test_a_models_names_set_the_spelling_and_show_up_slips(load):
    assert load(naming("Gate", "grate"), known=["gate", "grate"]).targets == ("gate", "grate")
    with pytest.raises(LabelError, match="line 2, line 3: 'gtae' looks like a slip for 'gate'"):
        load(naming("gtae", "gtae"), known=["gate"])


@pytest.mark.parametrize(
    ("meant", "slips"),
    [
        ("gate", ["gtae", "gat", "gatte", "gates", "gste", "hate", "ga te", "gate?", "ga6te"]),
        ("red buoy", ["red bouy", "red_buoy", "RedBuoy", "rde buoy", "redbouy", "red-buoy"]),
        ("buoy1", ["bouy1", "buoy 1"]),
        ("bin", ["bni", "bim", "bins"]),
        ("background", ["backgorund", "back ground", "bakgrond", "Backgrounds", "background2"]),
        ("ignore", ["ignored", "ingore", "ignor"]),
        ("target", ["traget", "targt", "Targets"]),
    ],
)
def test_a_slip_is_named_by_its_line(load, meant, slips):
    for slip in slips:
        with pytest.raises(LabelError, match=f"^[^:]*line 2: .* a slip for '{meant}'"):
            load(naming(slip, meant, meant))


@pytest.mark.parametrize(
    "names",
    [
        ("buoy", "buoy1", "buoy2", "buoy12", "buoy21", "buoy 3"),
        ("red buoy", "green buoy", "buoy", "red bin"),
        ("bin", "pin", "fin", "fan", "cable", "table", "rock", "dock"),
        ("gate", "gate a", "gate b", "gateL", "gateR", "gate_left", "gate_right"),
        ("target", "target2", "target b", "marker", "ground", "backboard"),
        ("浮标红色", "浮标绿色", "0", "1", "12", "21", "+", "-"),
    ],
)
def test_honest_names_are_all_targets(load, names):
    assert load(naming(*names)).targets == names


def test_a_name_one_letter_from_another_is_believed_once_it_is_a_habit(load):
    with pytest.raises(LabelError, match="'pile' looks like a slip"):
        load(naming(*["pipe"] * 3, *["pile"] * 2))
    assert load(naming(*["pipe", "pile"] * 3)).targets == ("pipe", "pile")
    with pytest.raises(LabelError, match="'bouy' looks like a slip"):
        load(naming(*["buoy", "bouy"] * 3))


def test_sixteen_targets_and_no_more(load):
    names = [f"prop {number}" for number in range(17)]
    assert len(load(naming(*names[:16], "background", "ignore")).targets) == 16
    with pytest.raises(LabelError, match=r"line 18: a model holds at most 16 .* name 17"):
        load(naming(*names))


def test_names_that_were_guarded_against_formulas_read_back(load, tmp_path):
    (tmp_path / "=run").mkdir()
    footage = load(HEADER + "'=run,0,1,'=1+1\n=run,1,2,'@home\n=run,2,3,'tis\n=run,3,4,<b>")
    assert footage.path.name == "=run"
    assert footage.targets == ("=1+1", "@home", "'tis", "<b>")
