import struct

import numpy as np
import pytest

from support.recordings import read_all
from support.video import av, barcodes, read_barcodes, write_movie

FRAMES = barcodes(80)
EVERY = list(range(80))
B_FRAMES = "bframes=3"


@pytest.mark.parametrize(
    ("name", "codec", "parameters"),
    [
        ("run.mp4", "libx264", B_FRAMES),
        ("run.mkv", "libx265", B_FRAMES),
        ("run.ts", "libx264", B_FRAMES),
        ("run.avi", "libx264", B_FRAMES),
        ("run.h264", "libx264", B_FRAMES),
        ("run.hevc", "libx265", B_FRAMES),
        ("run.webm", "libvpx", ""),
        ("run.mov", "mjpeg", ""),
    ],
)
def test_every_container_at_60_fps_is_read_whole_and_on_time(tmp_path, name, codec, parameters):
    times, numbers, notes = read_barcodes(
        write_movie(tmp_path / name, FRAMES, codec, 60, parameters)
    )
    assert (numbers, notes) == (EVERY, "")
    assert times == pytest.approx(np.arange(80) / 60, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "codec", "milliseconds"),
    [
        ("repeated.webm", "libvpx", lambda number: number * 50 // 80 * 80),
        ("falling.mkv", "libx264", lambda number: 50 * number + 100 * max(number - 40, 0)),
        ("late.mkv", "libx264", lambda number: 68672 + 50 * number),
        ("late.ts", "libx264", lambda number: 68672 + 50 * number),
    ],
)
@pytest.mark.parametrize("live", ["0", "1"], ids=["finished", "no duration"])
def test_the_times_are_the_containers_own(tmp_path, name, codec, milliseconds, live):
    path = write_movie(tmp_path / name, FRAMES, codec, milliseconds=milliseconds, live=live)
    times, numbers, notes = read_barcodes(path)
    assert (numbers, notes) == (EVERY, "")
    assert times == pytest.approx([(milliseconds(n) - milliseconds(0)) / 1e3 for n in EVERY])


@pytest.mark.parametrize("name", ["run.mkv", "run.mp4"])
@pytest.mark.parametrize("bad", [39, 79])
def test_reading_goes_on_past_a_bad_packet(tmp_path, name, bad):
    path = write_movie(tmp_path / name, FRAMES)
    with av.open(str(path)) as container:
        packet = bytes(list(container.demux())[bad])
    content = path.read_bytes()
    at = content.rindex(packet)
    path.write_bytes(content[:at] + b"\xff" * len(packet) + content[at + len(packet) :])
    times, numbers, notes = read_barcodes(path)
    assert numbers == [number for number in EVERY if number != bad]
    assert times == pytest.approx(np.array(numbers) / 20)
    assert "1 frames could not be decoded" in notes


@pytest.mark.parametrize("name", ["run.mkv", "run.ts"])
def test_frames_after_a_hole_keep_their_times(tmp_path, name):
    noise = np.random.default_rng(0).integers(0, 30, (80, *FRAMES[0].shape), np.uint8)
    path = write_movie(tmp_path / name, FRAMES + noise, live="1", cluster_time_limit="500")
    content = path.read_bytes()
    path.write_bytes(content[: len(content) * 3 // 10] + content[len(content) * 5 // 10 :])
    times, numbers, notes = read_barcodes(path)
    assert (numbers[:20], numbers[-20:]) == (EVERY[:20], EVERY[-20:])
    assert times[-20:] == pytest.approx(np.arange(60, 80) / 20)
    assert "there is no frame for" in notes


@pytest.mark.parametrize("name", ["run.mkv", "run.mp4"])
def test_a_cut_is_stated(tmp_path, name):
    noise = np.random.default_rng(0).integers(0, 30, (80, *FRAMES[0].shape), np.uint8)
    path = write_movie(tmp_path / name, FRAMES + noise, movflags="faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "of 80 frames" in read_barcodes(path)[2]


def test_a_raw_stream_that_states_no_rate_says_what_was_assumed(tmp_path):
    times, _, notes = read_barcodes(write_movie(tmp_path / "run.mjpeg", FRAMES[:3], "mjpeg"))
    assert times == [0, 0.04, 0.08]
    assert "25 fps was assumed" in notes


def test_a_clock_that_steps_in_a_video_is_named(tmp_path):
    part = write_movie(tmp_path / "part.ts", FRAMES[:40]).read_bytes()
    (tmp_path / "joined.ts").write_bytes(2 * part)
    set_forward = write_movie(
        tmp_path / "run.mkv", FRAMES, milliseconds=lambda n: 50 * n + 864_000_000 * (n >= 40)
    )
    for path, words in ((tmp_path / "joined.ts", "back 2.0 s"), (set_forward, "forward 10 days")):
        times, _, notes = read_barcodes(path)
        assert times == pytest.approx(np.arange(80) / 20, abs=0.051)
        assert f"{words} at 0:02.0" in notes


def test_other_tracks_as_dense_and_long_as_a_gopros_lose_no_frame(tmp_path):
    plain = write_movie(tmp_path / "plain.mp4", FRAMES)
    with av.open(str(plain)) as source, av.open(str(tmp_path / "gopro.mov"), "w") as target:
        video = target.add_stream_from_template(source.streams.video[0])
        video.metadata["timecode"] = "01:00:00:00"
        sound = target.add_stream("aac", 96000)
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = video
            target.mux(packet)
        silence = av.AudioFrame.from_ndarray(np.zeros((2, 6 * 96000), np.float32), "fltp")
        silence.sample_rate = 96000
        target.mux(sound.encode(silence) + sound.encode(None))
    assert read_barcodes(tmp_path / "gopro.mov")[1:] == (EVERY, "")


def test_a_camera_held_on_its_side_is_turned_upright(tmp_path):
    path = write_movie(tmp_path / "run.mp4", FRAMES[1:2])
    content, one = path.read_bytes(), 1 << 16
    at = content.index(struct.pack(">5i", one, 0, 0, 0, one), content.index(b"tkhd"))
    clockwise = struct.pack(">5i", 0, one, 0, -one, 0)
    path.write_bytes(content[:at] + clockwise + content[at + 20 :])
    assert np.abs(read_all(path)[0][0][1].astype(int) - np.rot90(FRAMES[1], -1)).mean() < 3
