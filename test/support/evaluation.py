"""Reading what `evaluate` wrote."""

import csv
import json


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def results(folder):
    summary = json.loads((folder / "summary.json").read_text())
    return table(folder / "scores.csv"), summary, (folder / "report.html").read_text()
