import io
import json
import os
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from k2dnmf_ros import Model
from k2dnmf_ros.errors import ModelError
from k2dnmf_ros.model.file import FORMAT_VERSION
from k2dnmf_ros.training.description import describe
from support.frames import target_frame

RELEASED = Path(__file__).parent / "released"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


def rewritten(source, path, edit):
    arrays = dict(np.load(source, allow_pickle=False))
    header = json.loads(arrays["header"].tobytes())
    edit(arrays, header)
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(path, **arrays)
    return path


def test_a_saved_model_is_the_same_model(model, model_path, tmp_path):
    model.save(tmp_path / "no suffix")
    assert (tmp_path / "no suffix").read_bytes() == model_path.read_bytes()


@pytest.mark.parametrize("resaved", [False, True])
@pytest.mark.parametrize("name", EXPECTED)
def test_files_of_every_released_format_keep_their_degrees_and_places(name, resaved, tmp_path):
    model = Model.load(RELEASED / name)
    if resaved:
        model.save(tmp_path / name)
        assert describe(Model.load(tmp_path / name))[1:] == describe(model)[1:]
        model = Model.load(tmp_path / name)
    # Format 1 names a tile. Later places are interpolated, which OpenCV's releases may round apart.
    slack = None if name.startswith("v1") else 2e-3
    for probe, expected in EXPECTED[name].items():
        image = cv2.imread(str(RELEASED / "probes" / f"{probe}.png"), cv2.IMREAD_UNCHANGED)
        assert model.targets == tuple(expected)
        for found, pinned in zip(model.detect(image), expected.values(), strict=True):
            assert found.matching_degree == pytest.approx(pinned["degree"], abs=1e-4)
            assert found.position == pytest.approx(pinned["position"], abs=slack)
            assert found.box == pytest.approx(pinned["box"], abs=slack)
    assert "Held out" in describe(model)[-1]


def test_a_file_of_every_format_is_pinned():
    versions = {int(np.load(RELEASED / name)["format_version"]) for name in EXPECTED}
    assert versions == set(range(1, FORMAT_VERSION + 1))


def test_missing_cut_foreign_and_newer_files_each_get_one_line(model_path, tmp_path):
    (tmp_path / "cut.npz").write_bytes(model_path.read_bytes()[:5000])
    np.savez(tmp_path / "other.npz", x=np.zeros(3))
    rewritten(model_path, tmp_path / "new.npz", lambda a, h: a.update(format_version=np.array(99)))
    causes = {"gone": "no model file", "cut": "cut short", "other": "not a model", "new": "upgrade"}
    for name, words in causes.items():
        with pytest.raises(ModelError, match=words) as caught:
            Model.load(tmp_path / f"{name}.npz")
        assert "\n" not in str(caught.value)


def test_absurd_sizes_are_refused_before_they_are_allocated(model_path, tmp_path):
    path = tmp_path / "model.npz"
    rewritten(model_path, path, lambda a, h: h["extractor"]["framing"].update(size=[10**6, 10**6]))
    with pytest.raises(ModelError, match="cannot be 1000000"):
        Model.load(path)

    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        claim, {"descr": "<f4", "fortran_order": False, "shape": (10**12,)}
    )
    for content, words in (
        (claim.getvalue(), "claims a size"),
        (bytes(70_000_000), "unpacks to over"),
    ):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("format_version.npy", content)
        with pytest.raises(ModelError, match=words):
            Model.load(path)


def test_a_pickle_is_never_run(model_path, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    path = rewritten(
        model_path,
        tmp_path / "m.npz",
        lambda a, h: a.update({"classifier.thresholds": np.array([Trap()])}),
    )
    with pytest.raises(ModelError):
        Model.load(path)
    assert not (tmp_path / "sprung").exists()


@given(position=st.integers(-3000, 10**7), flip=st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(model, model_path, tmp_path, position, flip):
    content = bytearray(model_path.read_bytes())
    content[position % len(content)] ^= flip
    (tmp_path / "m.npz").write_bytes(content)
    try:
        loaded = Model.load(tmp_path / "m.npz")
    except ModelError:
        return
    assert loaded.matching_degree(target_frame()) == model.matching_degree(target_frame())


def slots(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from slots(value)


ARRAY_EDITS = [
    np.ravel,
    np.transpose,
    np.negative,
    np.zeros_like,
    lambda a: a * np.nan,
    lambda a: a[:0],
]


@given(data=st.data())
def test_a_malformed_model_is_refused_or_gives_a_degree(model_path, tmp_path, data):
    def edit(arrays, header):
        if data.draw(st.booleans()):
            name = data.draw(st.sampled_from([name for name in arrays if "." in name]))
            arrays[name] = data.draw(st.sampled_from(ARRAY_EDITS))(arrays[name])
        else:
            places = list(slots(header))
            parent, key = places[data.draw(st.integers(0, len(places) - 1))]
            parent[key] = data.draw(
                st.sampled_from([None, 0, -1, 10**12, 1e300, "x", [], {}, True])
            )

    try:
        loaded = Model.load(rewritten(model_path, tmp_path / "m.npz", edit))
    except ModelError:
        return
    assert 0 <= loaded.matching_degree(target_frame()) <= 1
    assert describe(loaded)


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_earlier_file(model, tmp_path, monkeypatch, fault):
    def fail(_):
        raise fault

    (tmp_path / "m.npz").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(fault)):
        model.save(tmp_path / "m.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]
