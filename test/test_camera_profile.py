from pathlib import Path
from xml.etree import ElementTree

PROFILE = Path(__file__).parents[1] / "config/fastdds_camera.xml"


def test_the_segment_holds_four_1080p_frames_and_two_cameras_fit_in_docker():
    size = int(ElementTree.parse(PROFILE).findtext(".//{*}segment_size"))
    assert size >= 4 * 1920 * 1080 * 3
    # Fast DDS adds 5% to a segment, and every other process takes about 0.6 MiB.
    assert 2 * 1.05 * size + 16 * 0.6 * 2**20 <= 64 * 2**20
