import pytest

from k2dnmf_ros.recordings.footage import gather_footage


@pytest.fixture
def load(tmp_path):
    """Read a labels file about `day/run`, which lasts 100 s."""
    (tmp_path / "day" / "run").mkdir(parents=True)

    def read(text, encoding="utf-8", **more):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        (footage,) = gather_footage(labels=tmp_path / "labels.csv", **more)
        footage.check_within(100)
        return footage

    return read
