from contextlib import closing

import pytest


@pytest.fixture(scope="session")
def ros():
    from k2dnmf_ros.nodes.rehearsal import Rehearsal

    with closing(Rehearsal()) as rehearsal:
        yield rehearsal


@pytest.fixture
def vehicle(ros, tmp_path):
    from support.ros import Vehicle

    (tmp_path / "log").touch()
    with Vehicle(ros, tmp_path) as made:
        yield made
    assert "Traceback" not in made.log
