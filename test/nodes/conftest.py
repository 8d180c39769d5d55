import os
from contextlib import closing
from pathlib import Path

import pytest

PROFILE = Path(__file__).parents[2] / "config/fastdds_camera.xml"


@pytest.fixture(scope="session")
def ros():
    from k2dnmf_ros.nodes.rehearsal import Rehearsal

    # This process is the camera, so it gets the shipped profile; the nodes run without.
    # On Humble the profile's UDP would leave the loopback interface.
    with pytest.MonkeyPatch.context() as patch:
        if os.environ.get("ROS_DISTRO") != "humble":
            for name in ("FASTRTPS", "FASTDDS"):  # Up to Jazzy, and from Kilted on.
                patch.setenv(f"{name}_DEFAULT_PROFILES_FILE", str(PROFILE))
        rehearsal = Rehearsal()
    with closing(rehearsal):
        yield rehearsal


@pytest.fixture
def vehicle(ros, tmp_path):
    from support.ros import Vehicle

    (tmp_path / "log").touch()
    with Vehicle(ros, tmp_path) as made:
        yield made
    assert "Traceback" not in made.log
