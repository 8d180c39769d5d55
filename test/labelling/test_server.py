"""The command and its guards."""

import json
import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest

from k2dnmf_ros.labelling.session import open_session
from k2dnmf_ros.settings import TrainingSettings

pytest.importorskip("flask")


def test_only_its_own_page_is_answered_and_only_about_the_named_recordings(folder, label):
    server = label("run1")
    mark = json.dumps({"recording": 0, "label": "gate", "start": 1, "end": 2})

    def status(path, body=None, **headers):
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            headers = {"Content-Type": "application/json"} | headers
            connection.request("POST" if body else "GET", path, body, headers)
            return connection.getresponse().status

    for headers in (
        {"Host": f"pool.example:{server.port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://pool.example"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Origin": "null"},
    ):
        assert [status("/", **headers), status("/commands/mark", mark, **headers)] == [403, 403]
    assert status("/commands/mark", mark, **{"Content-Type": "text/plain"}) == 415
    assert status("/commands/mark?identity=other", mark) == 410
    assert status("/commands/mark", mark.replace('"recording": 0', '"recording": -1')) == 400
    assert status("/commands/mark", mark.replace("2}", "NaN}")) == 409
    assert status("/recordings/1/sample/from?time=0") == 404
    assert status("/recordings/0/sample/from?time=nan") == 400
    assert status("/static/../server.py") == 404
    assert not (folder / "labels.csv").exists()

    assert status("/recordings/0/sample/from?time=1e300", Host=f"localhost:{server.port}") == 200
    assert status("/commands/mark", mark, Origin=f"http://127.0.0.1:{server.port}") == 200
    assert server.address.startswith("http://127.0.0.1:")
    server.terminate()
    assert server.wait() == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run3", "no such recording"),
        ("run1/0.png", "name its folder"),
        ("run1 --labels notes.txt", "no header row"),
        ("run1 --labels data.yaml", "YOLO"),
        ("run1 --model notes.txt", "is not a model"),
        ("run1 --port TAKEN", "is taken"),
    ],
)
def test_bad_input_is_one_line_and_no_file_is_touched(
    folder, k2dnmf, monkeypatch, arguments, cause
):
    monkeypatch.chdir(folder)
    (folder / "notes.txt").write_text("Bring the tether")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = arguments.replace("TAKEN", str(taken.getsockname()[1])).split()
        result = k2dnmf("label", *words, "--no-browser")
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert cause in result.err
    assert (folder / "notes.txt").read_text() == "Bring the tether"


def test_a_model_that_was_not_named_is_not_replaced(folder):
    (folder / "model.npz").write_text("the vehicle's")
    labels = folder / "labels.csv"
    with open_session([folder / "run1"], labels, None, "", TrainingSettings()) as session:
        assert session.trainer.output == folder / "model-2.npz"
