"""Seeded random labels files, against a plain reading of the rules."""

import csv
import io
import random

import pytest

from k2dnmf_ros.errors import LabelError
from support.labels import BOXES, annotate

NAMES = ["gate", "red buoy", "target", "=1+1", 'a;b,"c"', "ворота"]
NOTES = ["", "murky", 'a 5" pipe', "one, two; three", "two\nlines", "# not a comment"]
TIMES = [index / 4 for index in range(48)]


def random_rows(rng):
    rows = []
    for _ in range(rng.randint(1, 7)):
        start = rng.choice(TIMES)
        if rng.random() < 0.3:
            rows.append((start, None, rng.choice(NAMES)))
        else:
            label = rng.choice([*NAMES, "background", "background", "ignore"])
            rows.append((start, start + rng.randint(1, 12) / 4, label))
    return rows


def as_saved(rows, rng):
    """Write rows in one of the many ways that mean the same."""
    columns = [*BOXES.strip().split(","), "notes"]
    columns[1:] = rng.sample(columns[1:], len(columns) - 1)
    mark, style = rng.choice(".,"), rng.choice(["{:g}", "{:.2f}", "0:{:05.2f}"])
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=rng.choice(",;\t"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    )
    writer.writerows([["Pool day"]] * rng.randint(0, 1) + [[name.title() for name in columns]])
    for start, end, label in rng.sample(rows, len(rows)):
        numbers = {"start": style.format(start)} | (
            {"end": style.format(end)}
            if end
            else {"left": "0", "top": "0.25", "right": "0.5", "bottom": "1"}
        )
        cells = {name: number.replace(".", mark) for name, number in numbers.items()}
        label = rng.choice([label, label.upper(), f"{label} "]).replace("=", "'=")
        cells |= {"recording": "day/run", "label": label, "notes": rng.choice(NOTES)}
        writer.writerows(rng.choice([[], [[]], [["# a comment"]], [[""] * 4]]))
        writer.writerow([cells.get(name, "") for name in columns])
    return text.getvalue()


def holding(rows, time):
    return {name for start, end, name in rows if start == time or start < time < (end or 0)}


def contradicts(rows):
    for time in [index / 4 for index in range(60)]:
        # A box at the very end of its own stretch is allowed for rounding.
        ending = {name for _, end, name in rows if end == time}
        kept = [row for row in rows if row[1] or row[2] not in ending]
        if "background" in (names := holding(kept, time)) and names - {"background", "ignore"}:
            return True
    return False


def test_any_way_of_saving_gives_the_labels_that_the_rules_do(load):
    refused = 0
    for seed in range(300):
        rng = random.Random(seed)
        rows = random_rows(rng)
        if contradicts(rows):
            refused += 1
            with pytest.raises(LabelError, match="overlaps"):
                load(as_saved(rows, rng))
            continue
        found, warnings = annotate(load(as_saved(rows, rng)), TIMES)
        assert warnings == [], seed
        for time, each in zip(TIMES, found, strict=True):
            names = holding(rows, time)
            assert each.is_ignored == ("ignore" in names), seed
            names = set() if each.is_ignored else names
            assert each.is_labelled == bool(names), seed
            assert {name.lower() for name in each.targets} == names - {"background"}, seed
            boxed = {name for start, end, name in rows if start == time and not end} & names
            assert {name.lower(): boxes for name, boxes in each.boxes.items()} == dict.fromkeys(
                boxed, ((0, 0.25, 0.5, 1),)
            ), seed
    assert 20 < refused < 150


def test_a_mangled_file_is_read_or_refused_with_our_own_error(load):
    outcomes = set()
    for seed in range(600):
        rng = random.Random(seed)
        text = as_saved(random_rows(rng), rng)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            junk = rng.choice([*"\"',;\t\n\r\0~#:.-\\9é ", "", "1e999", "\u2028"])
            text = text[:at] + junk + text[at + rng.randint(0, 2) :]
        try:
            annotate(load(text), TIMES)
            outcomes.add("read")
        except LabelError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_stray_quotes_in_notes_never_hide_a_row(load):
    for seed in range(300):
        rng = random.Random(seed)
        notes = ["".join(rng.choices('"" a', k=rng.randint(0, 3))) for _ in range(5)]
        rows = (f"day/run,{n},{n + 1},gate,{note}\n" for n, note in enumerate(notes))
        try:
            outcome = len(load("recording,start,end,label,notes\n" + "".join(rows)).rows)
        except LabelError as error:
            outcome = str(error)
        assert outcome == 5 or "quote" in str(outcome), seed
